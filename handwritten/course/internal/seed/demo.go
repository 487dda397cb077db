package seed

var demoCards = []struct {
	id         string
	elo        float64
	tags, text string
}{
	{"hola", 820, "greetings", "To say hello in Spanish, say {{hola}}."},
	{"gracias", 860, "greetings", "To thank someone, say {{gracias}}."},
	{"adios", 900, "greetings", "To say goodbye, say {{adiós}}."},
	{"buenos-dias", 960, "greetings", "Good morning is buenos {{días||tardes|noches}}."},
	{"tres", 880, "numbers", "Uno, dos, {{tres}}."},
	{"siete", 970, "numbers", "Cinco más dos son {{siete||seis|nueve}}."},
	{"quince", 1060, "numbers", "Fifteen is {{quince||cincuenta|cinco}}."},
	{"pan", 930, "food", "Bread is el {{pan}}."},
	{"agua", 990, "food", "A glass of water is un vaso de {{agua}}."},
	{"dos-cafes", 1040, "food numbers", "Two coffees, please: {{dos}} cafés, por favor."},
	{"cuenta", 1120, "food", "To ask for the bill: la {{cuenta||carta|cuchara}}, por favor."},
	{"soy", 1000, "ser", "I am a teacher: {{soy||estoy}} profesora."},
	{"eres", 1050, "ser", "Where are you from? ¿De dónde {{eres||estás}}?"},
	{"son-las-tres", 1110, "ser numbers", "It is three o'clock: {{son||están|es}} las tres."},
	{"estoy", 1020, "estar", "I am tired: {{estoy||soy}} cansado."},
	{"como-estas", 1010, "estar greetings", "How are you? ¿Cómo {{estás||eres}}?"},
	{"esta-en", 1130, "estar", "Madrid is in Spain: Madrid {{está||es}} en España."},
	{"fui", 1240, "past-tense ser", "I was the first: {{fui||estuve|soy}} el primero."},
	{"estuve", 1290, "past-tense estar", "Yesterday I was at home: ayer {{estuve||fui|estoy}} en casa."},
	{"comi", 1200, "past-tense food", "Last night I ate fish: anoche {{comí||como|comió}} pescado."},
}

var demoTags = []struct{ name, snippet string }{
	{"greetings", "Meeting, thanking and parting."},
	{"numbers", "Counting, and telling the time."},
	{"food", "Eating and ordering."},
	{"ser", "To be: identity, origin and time."},
	{"estar", "To be: state and place."},
	{"past-tense", "The preterite."},
}

var demoStrategies = []struct{ class, name, description, config string }{
	{"elo", "Near my level", "New cards near the learner's rating.", ""},
	{"srs", "Reviews", "A short course builds a backlog early.", `{"healthyBacklog":10}`},
	{"hardcodedOrder", "First words", "Three words to open with.", `["c-hola","c-gracias","c-adios"]`},
	{"prescribed", "Both verbs", "Everyone meets both verbs for to be.", `{"groups":[{"id":"to-be","targetCardIds":["c-soy","c-estoy"],"supportCardIds":["c-hola","c-buenos-dias"]}]}`},
	{"hierarchyDefinition", "Gates", "Greetings come before verbs, and the present before the past.",
		`{"prerequisites":{"ser":[{"tag":"greetings","masteryThreshold":{"minCount":3}}],"estar":[{"tag":"greetings","masteryThreshold":{"minCount":3}}],` +
			`"past-tense":[{"tag":"ser","preReqBoost":1.2},{"tag":"estar"}]}}`},
	{"interferenceMitigator", "One verb at a time", "Ser and estar are easily confused.", `{"interferenceSets":[{"tags":["ser","estar"],"decay":0.6}]}`},
	{"relativePriority", "Useful first", "What a traveller needs most.", `{"tagPriorities":{"greetings":0.8,"food":0.7}}`},
	{"userTagPreference", "Your interests", "Each learner's own choices.", ""},
}
