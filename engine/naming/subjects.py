"""General subjects in English, each with words that point to it. Model-written.

An article on a cup final seldom says "sport", so no phrase of its own can name its cluster.
"""

CUES = {
    # Public life
    "Politics": "minister parliament election party vote voter government opposition MP senator "
    "congress president campaign candidate coalition poll mayor politician political referendum "
    "democrat republican cabinet ballot",
    "War and conflict": "war troop soldier army military rebel militant attack bomb killed missile "
    "ceasefire hostage insurgent terrorist weapon invasion peace violence forces",
    "Crime and courts": "police court judge jury trial arrest prosecutor guilty prison jail murder "
    "fraud lawyer lawsuit crime criminal convicted verdict accused legal",
    "Religion": "god church faith bible christian muslim jewish prayer religion religious belief "
    "jesus islam priest scripture worship atheist sin",
    "Education": "school student teacher pupil class classroom lesson curriculum exam university "
    "college course lecture teaching homework campus education tutor",
    "Environment": "climate emission carbon pollution environmental sustainable recycling waste "
    "renewable warming conservation wildlife ecosystem greenhouse",
    "Economy": "economy economic inflation unemployment recession growth deficit export trade GDP "
    "economist currency dollar budget",
    "Companies and markets": "company firm profit revenue sales share shareholder investor market "
    "stock merger takeover earnings quarter executive analyst retailer bid business supplier "
    "customer price",
    # Culture and sport
    "Film and television": "film movie actor actress director Oscar Hollywood cinema television TV "
    "series comedy drama starring episode sequel screenplay",
    "Music": "music song album band singer musician concert chart guitar piano orchestra composer "
    "opera playlist jazz rapper",
    "Books": "book novel author poem poet poetry writer fiction chapter publisher literary reader",
    "Art and theatre": "artist painting gallery museum exhibition sculpture curator theatre stage "
    "ballet dancer audience critic festival",
    "Video games": "game gamer gaming console Xbox PlayStation Nintendo multiplayer",
    "Football": "football soccer striker goal goalkeeper midfielder defender league club penalty "
    "referee FIFA UEFA",
    "Rugby": "rugby scrum fly-half flanker lineout prop scrum-half winger nations",
    "Tennis": "tennis Wimbledon seed slam racket serve singles doubles tie-break",
    "Athletics": "athletics athlete sprinter marathon runner medal Olympic hurdles relay race",
    "Baseball": "baseball inning pitcher homer hitter batter pitching",
    "Hockey": "hockey NHL puck goalie playoff rink",
    # Science
    "Medicine": "patient doctor nurse hospital clinic clinical disease treatment therapy diagnosis "
    "symptom surgery drug dose cancer infection chronic medical vaccine mortality",
    "Mental health": "depression anxiety disorder psychiatric suicide stress therapist trauma "
    "mental counselling wellbeing",
    "Psychology": "psychology psychological cognitive emotion behavior behaviour personality "
    "attitude perception participant memory social adolescent parenting attention",
    "Molecular biology": "gene protein cell DNA RNA enzyme molecular expression mutation genome "
    "receptor pathway amino transcription antibody",
    "Plants and animals": "species genus animal plant bird insect fish mammal habitat forest "
    "flower leaf biologist endemic larva",
    "Chemistry": "chemical compound molecule catalyst synthesis acid oxide solvent polymer ion "
    "reaction nanoparticle hydrogen oxidation",
    "Physics": "physics physicist quantum particle electron photon laser magnetic atom relativity",
    "Space": "space NASA orbit planet galaxy telescope astronomer astronaut spacecraft rocket moon "
    "satellite solar comet",
    "Mathematics": "theorem proof equation algebra polynomial matrix integral geometry conjecture "
    "mathematical",
    "Computer science": "algorithm software computer computing data database programming network "
    "computational architecture code parallel processor cloud dataset",
    "Machine learning": "neural learning training classifier classification dataset deep "
    "prediction accuracy supervised",
    "Electrical engineering": "voltage circuit power electric electrical amplifier converter "
    "transistor battery motor grid signal controller frequency",
    "Mechanical engineering": "flow fluid heat thermal pressure turbulent velocity friction "
    "mechanical vibration turbine aerodynamic hydraulic stress",
    "Civil engineering": "concrete bridge steel construction building structural soil load beam "
    "seismic foundation",
    "Water": "water river rainfall groundwater wastewater irrigation runoff flood drought basin",
    "Farming": "farm farmer crop agriculture agricultural harvest livestock cattle wheat yield",
    # Daily life
    "Technology": "technology computer software internet online web digital mobile phone device "
    "user broadband wireless gadget PC chip",
    "Computer security": "virus malware hacker phishing spam spyware firewall encryption security "
    "vulnerability breach",
    "Computer hardware": "laptop monitor screen keyboard mouse battery charger dock disk speaker "
    "headset cable motherboard",
    "Network and connection": "wifi VPN network internet router connect connection LAN wireless "
    "ethernet offline",
    "Passwords and logins": "password login logon log-in sign-in username locked unlock reset "
    "authentication credentials",
    "Banking": "bank account card credit debit balance transfer deposit loan mortgage savings "
    "overdraft ATM transaction",
    "Bills and payments": "bill invoice payment pay charge fee billing overcharged receipt",
    "Travel": "travel trip flight airline airport hotel luggage passport visa holiday tourist "
    "abroad destination",
    "Cars": "car vehicle engine tyre tire fuel petrol gas mileage brake mechanic dealer mpg",
    "Public transport": "bus train tram metro subway station timetable fare commute railway",
    "Food and cooking": "food recipe cook bake meal dish ingredient oven dinner lunch breakfast "
    "chicken pasta cake sauce dessert pizza salad taste delicious menu calorie",
    "Drinks": "wine beer cocktail coffee tea drink bar juice",
    "Weather": "weather rain snow forecast temperature sunny storm wind cloudy",
    "Housing": "rent tenant landlord housing apartment lease eviction homeless",
    "Family": "family parent mother father child son daughter wife husband baby",
    "Clothes and fit": "size fit dress shirt jeans shoe sleeve waist tight loose wear",
    # Feedback
    "Price and value": "price expensive cheap cost value overpriced affordable bargain worth money "
    "pricey discount",
    "Delivery": "delivery deliver shipping courier parcel dispatch tracking late delay",
    "Damage and packaging": "broken damaged cracked smashed dented crushed torn chipped shattered "
    "box packaging packed carton cardboard wrap",
    "Returns and refunds": "refund return exchange reimburse replacement warranty",
    "Product quality": "quality material fabric sturdy durable flimsy solid well-made finish "
    "stitching thick thin soft heavy texture colour color beautiful gorgeous",
    "Customer service": "support agent helpline representative chat reply answer rude helpful "
    "polite complaint apology apologise resolved staff phone email call sorted",
    "Website and app": "website site app page checkout basket cart login browser click crash load",
    "Cleanliness": "clean dirty filthy spotless hygiene dust stain smell tidy mould",
    "Location": "location located walk distance nearby downtown centre center close convenient",
    "Atmosphere": "atmosphere ambience decor cosy cozy noisy loud romantic crowded vibe",
    "Communication": "communication informed explain explanation listen update advice",
    "Pay and benefits": "salary wage pay bonus pension benefits paycheck payroll raise",
    "Management": "manager management leadership boss supervisor leader",
    "Workload": "workload overtime understaffed burnout deadline shift overworked",
    "Career and training": "career promotion training mentor skill development progression",
}
# A broad subject has its own cues, and those of its parts.
BROAD = {
    "Sport": (
        "sport match team player coach season cup champion championship tournament win victory "
        "defeat score final game golf cricket basketball stadium",
        ("Football", "Rugby", "Tennis", "Athletics", "Baseball", "Hockey"),
    ),
    "Arts and entertainment": (
        "award star",
        ("Film and television", "Music", "Books", "Art and theatre"),
    ),
    "Business and economy": ("bank", ("Economy", "Companies and markets")),
    "Health": ("health", ("Medicine", "Mental health")),
    "Science": (
        "scientist researcher experiment laboratory measurement sample discovery geologist fossil",
        ("Molecular biology", "Plants and animals", "Chemistry", "Physics", "Space"),
    ),
    "Engineering": (
        "engineering simulation",
        ("Electrical engineering", "Mechanical engineering", "Civil engineering"),
    ),
}
SUBJECTS = CUES | {
    name: " ".join([own, *(CUES[part] for part in parts)]) for name, (own, parts) in BROAD.items()
}
