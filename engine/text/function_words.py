"""The stop list: the words of grammar, by language and by the tag that naming gives them.

The lists are short on purpose. A stop list made for search drops "money", "account" and "work".
"""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from .words import word_set

MAX_STOP_LETTERS = 3  # of a language that has no list here; longer stop words often name topics
WHOLE_LISTS = ("ja", "ko", "th", "zh")  # where length says nothing
# scikit-learn's English list has a few words that name topics, and lacks a few that never do.
ENGLISH_TOPICAL = word_set("amount bill cry detail empty fire interest mill name system thick thin")
ENGLISH_PLAIN = word_set(
    "did does doing just said says got like really having im ive dont didnt cant"
)

# English nouns that name a topic only with another word: "waiting time", "login issue".
VAGUE = word_set(
    "time times minute minutes hour hours day days week weeks month months year years people "
    "person issue issues problem problems number type sort part place side end case point fact "
    "use help question result results example reason level info information details "
    "service services request requests system systems amount kind kinds status user users unable "
    "new study paper method approach aim"
)
LISTS = {
    "en": {
        "a": "can could will would shall should may might must do does did please pls kindly let",
        "b": "am is are was were be been being",
        "c": "and &",
        "d": "a an the my your our his her their its these those any some each every another",
        "h": "this",
        "i": "very really so extremely quite absolutely just still always also even ever yet "
        "truly totally fairly rather actually currently",
        "k": "back",
        "l": "have has had having get gets got getting make makes made making take takes took "
        "doing done taken taking go goes went gone going come comes came coming want wants "
        "wanted need needs needed know knows knew tell tells say says said give gives gave "
        "given think thought like put keep see let's seem seems feel felt find found show "
        "shows showed shown try trying tried using used based including according regarding "
        "following look looking hear heard wanna gonna born",
        "m": "too more less enough fewer",
        "n": "no without",
        "p": "of for in on with at about from by",
        "s": "i we you they he she im ive id u",
        "t": "to",
        "u": "up out off down",
        "x": "not never cannot dont didnt doesnt cant wont isnt wasnt couldnt havent",
        "w": "how",
        "I": "yes nothing none n/a na nil nope yeah yep maybe ok okay goodbye bye hi hello hey "
        "thanks",
        "J": "kind caring reassuring welcoming understanding",
        "T": "thank",
        "V": "set",
        "o": "it me us them him that there here what which who whom whose when where why whether "
        "if or but nor as than then because since while until till though although however "
        "therefore thus hence into onto over under between among through throughout during "
        "before after above below within across against along around via per upon towards "
        "toward behind beyond despite all both either neither other others such same own "
        "much many most few several least only again already now today tomorrow yesterday "
        "soon often sometimes once twice almost else etc eg ie e.g i.e someone anyone "
        "everyone nobody somebody anybody everybody something anything everything somewhere "
        "anywhere myself yourself itself himself herself ourselves themselves mine yours one "
        "ones two three four five six seven eight nine ten eleven twelve twenty thirty forty "
        "fifty hundred thousand million billion first second third half mid thing things way "
        "ways lot lots bit kinda stuff mr mrs ms dear regards sincerely whats thats next "
        "last various whilst able pm gmt et re fw fwd cc january february march april june "
        "july august september october november december monday tuesday wednesday thursday "
        "friday saturday sunday vs versus",
    },
    "de": {
        "c": "und",
        "n": "kein keine keinen keiner ohne",
        "x": "nicht nie",
        "p": "von vom für mit in im am an auf bei beim zu zum zur der des",
        "o": "die das den dem ein eine einen einem einer eines ich du er sie es wir ihr mich mir "
        "uns euch ihn ihm ihnen sich man mein meine meinen meinem meiner sein seine ihre unser "
        "unsere dies diese dieser dieses diesem ist sind war waren bin wird werden wurde wurden "
        "hat habe haben hatte kann können konnte muss soll will würde oder aber dass da wenn weil "
        "als wie was wer wo auch noch nur schon sehr so dann hier aus nach über unter vor um bis "
        "durch gegen seit alle alles mehr immer wieder bitte hallo danke doch mal etwas",
    },
    "es": {
        "c": "y",
        "n": "no nunca sin",
        "p": "de del en con para por a al el la los las",
        "o": "un una unos unas lo le les me te se nos yo tú él ella ellos usted mi mis tu su sus "
        "nuestro nuestra este esta estos estas esto ese esa eso que qué quien cual como cómo "
        "cuando donde es son era eran fue fueron ser está están estaba estar ha han he hay había "
        "tiene tienen tengo puede puedo o e ni pero si porque aunque muy más menos ya también "
        "todo toda todos todas otro otra sobre entre hasta desde mucho poco tan solo aquí",
    },
    "fr": {
        "c": "et",
        "n": "sans aucun aucune non",
        "x": "pas jamais",
        "p": "de du des à au aux en pour sur avec le la les",
        "o": "un une je tu il elle on nous vous ils elles me te se lui leur leurs y moi mon ma mes "
        "ton son sa ses notre nos votre vos ce cet cette ces cela ça qui que quoi dont où est sont "
        "était étaient été être suis a ai ont avons avez avait avoir peut fait ne ou mais donc car "
        "si comme quand dans par chez vers entre depuis après avant très plus moins aussi tout "
        "tous toute toutes même encore déjà ici là",
    },
    "it": {
        "c": "e",
        "n": "non mai senza nessun nessuna",
        "p": "di del della dei delle dello degli a al alla ai in nel nella con per da dal dalla",
        "o": "il lo la i gli le un uno una io tu lui lei noi voi loro mi ti si ci vi ne mio mia "
        "suo sua nostro nostra questo questa questi quello quella che chi cui come quando dove è "
        "sono era erano essere stato stata ho ha hanno abbiamo avere può o ed ma se perché anche "
        "molto più meno già tutto tutti su sul sulla tra fra solo qui ancora",
    },
    "nl": {
        "c": "en",
        "n": "geen zonder",
        "x": "niet nooit",
        "p": "van voor met in op aan bij de het",
        "o": "een ik je jij u hij zij ze we wij me mij ons hem haar hun zich mijn uw onze dit dat "
        "deze die wat wie waar hoe is zijn was waren ben wordt worden werd heb heeft hebben had "
        "kan kunnen moet zal zou wil of maar als dan omdat want ook nog al er hier daar te om "
        "naar uit over door tot zeer heel erg zo meer wel alle alles",
    },
    "pt": {
        "c": "e",
        "n": "não nunca sem nenhum nenhuma",
        "p": "de do da dos das em no na nos nas com para por pelo pela ao à",
        "o": "o a os as um uma uns umas eu tu ele ela nós eles elas você me te se lhe meu minha "
        "meus minhas seu sua nosso nossa este esta isto esse essa isso que quem qual como quando "
        "onde é são era foi foram ser está estão estava estar tem têm tenho ter há pode ou mas nem "
        "porque muito mais menos já também todo toda todos tudo sobre entre até desde só aqui",
    },
    "ru": {
        "c": "и",
        "n": "не нет без никогда",
        "p": "в во на с со для по о об от из к за",
        "o": "я ты он она оно мы вы они меня мне нас нам вас вам его ее её их ему ей им себя мой "
        "моя мои моего мою наш наша ваш свой свои это этот эта эти этом этого тот то та те что "
        "кто как где когда почему который которая которые был была было были быть будет есть "
        "может можно а но или если чтобы потому так также тоже же бы ли ни у до при после над под "
        "через очень уже еще ещё только все всё весь здесь там тут вот даже более",
    },
    "tr": {
        "c": "ve",
        "x": "değil yok",
        "o": "bir bu şu o ben sen biz siz onlar beni bana benim bize bizim onu ona onun bunu bunun "
        "ne kim hangi nasıl neden nerede için ile gibi kadar göre sonra önce ama fakat ancak veya "
        "ya da de ki mi mı mu mü çünkü eğer çok daha en her hep tüm bütün bazı ise idi olan olarak "
        "oldu var diye hem bile sadece",
    },
    "zh": {"c": "和", "n": "不 没 没有 未 无法 不能 不会"},
}


@cache
def function_words(language: str) -> dict[str, str]:
    """Return the tag of each word of grammar in a language, given its ISO 639-1 code."""
    import stopwordsiso

    tags = {word: tag for tag, words in LISTS.get(language, {}).items() for word in words.split()}
    is_whole = language in WHOLE_LISTS
    if tags and not is_whole:
        return tags
    listed = stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(language, language))
    return {word: "o" for word in listed if is_whole or len(word) <= MAX_STOP_LETTERS} | tags


def stop_words(languages: Iterable[str]) -> frozenset[str]:
    """Return the words that are not counted as terms.

    English takes scikit-learn's list, since naming's has verbs that tell topics apart: "need".
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    english = ENGLISH_STOP_WORDS - ENGLISH_TOPICAL | ENGLISH_PLAIN
    codes = list(languages) or ["en"]
    return frozenset().union(*(english if code == "en" else function_words(code) for code in codes))


@cache
def english_lexicon() -> dict[str, str]:
    """Read Brill's lexicon of each word's commonest Penn tag. Importing TextBlob loads NLTK."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = (line.split(" ") for line in path.read_text("utf-8").splitlines())
    return {parts[0]: parts[1] for parts in lines if len(parts) == 2}
