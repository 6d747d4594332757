"""How the report looks, on a screen and on paper."""

STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; color: #22262e; background: #fff; max-width: 920px;
  margin: 2.5rem auto; padding: 0 1.2rem; overflow-wrap: anywhere; print-color-adjust: exact}
h1 {line-height: 1.2; margin-bottom: .3rem} h2 {margin: 2.6rem 0 .3rem}
h3, h4 {margin: .7rem 0 .2rem}
h4, th, .quiet {color: #5d6470; font-size: .875rem} p.quiet {margin: .3rem 0}
table {border-collapse: collapse; width: 100%; margin: .6rem 0; font-variant-numeric: tabular-nums}
th, td {text-align: left; padding: .28rem .8rem .28rem 0; border-bottom: 1px solid #e6e8ec}
th {vertical-align: bottom}
.chart td:first-child {width: 38%}
.chart :is(td, th):nth-child(n+3) {white-space: nowrap; width: 1%; text-align: right}
.heat {font-size: .85rem} .heat th:first-child {width: 28%}
.heat th {font-size: .75rem; line-height: 1.25; overflow-wrap: break-word}
.heat :is(td, th):nth-child(n+2) {text-align: center; padding: 1px 2px}
.heat td > span {display: block; padding: .25rem 0; white-space: nowrap} .faint {color: #999}
.dot {display: inline-block; width: .7em; height: .7em; border-radius: 50%; margin-right: .45em}
.stack {display: flex} .bar {height: 1rem} .legend span {margin-right: .8rem}
.signed {background: linear-gradient(#999, #999) center / 1px 100% no-repeat}
.spark {display: block; width: 100%; height: 1.8rem}
svg text {font-size: 12px; text-anchor: middle; fill: #5d6470; pointer-events: none}
svg .name {font-size: 13px; font-weight: 600; fill: #22262e; stroke: #fff; stroke-width: 4px;
  stroke-linejoin: round; paint-order: stroke}
circle {opacity: .75} a {color: inherit; text-decoration: none}
.findings {list-style: none; padding: 0; font-size: 1.08rem}
.findings li {border-left: .3rem solid; padding: .1rem 0 .2rem 1rem; margin: .9rem 0}
.findings b {display: block; color: #5d6470; font-size: .8rem}
.pair {display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 0 2rem}
.pair ol {padding-left: 2rem; margin: .3rem 0} .pair li {margin-bottom: .5rem}
.pair .quiet {white-space: nowrap}
.pair q {display: block; color: #5d6470; font-size: .875rem; line-height: 1.35}
.tree {columns: 2 280px; font-size: .9rem} .tree ul {list-style: none; padding-left: 1.1rem}
.tree > ul {padding: 0; margin: 0; font-weight: 600} .tree ul ul {font-weight: 400}
.tree li:has(ul) {break-inside: auto} .tree > ul > li {margin-bottom: .5rem}
section {border-left: .3rem solid; padding: .05rem 0 .05rem 1rem; margin: 1.4rem 0}
section p {margin: .3rem 0}
blockquote {margin: .35rem 0; padding: .35rem .8rem; background: #f5f6f8; border-radius: .4rem}
blockquote > span {white-space: nowrap} details div {white-space: pre-wrap}
.warning {background: #fff6dd; padding: .5rem .9rem; border-radius: .4rem; font-size: .9rem}
pre {background: #f5f6f8; padding: .8rem; border-radius: .4rem; white-space: pre-wrap}
section, tr, li, svg, .together, .pair {break-inside: avoid} h2, h3, h2 + p {break-after: avoid}
@page {size: A4; margin: 16mm}
@media print {
  html {font-size: 12px} body {font-size: 1rem; margin: 0; padding: 0; max-width: none}
  th, td {padding-block: .15rem} .heat td > span {padding: .1rem 0} .spark {height: 1.4rem}
  details {display: none} h2 {margin-top: 1.8rem}
  .cards {columns: 2; font-size: .9rem} .cards section {margin: 0 0 1rem}
}
"""
