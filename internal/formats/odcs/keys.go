package odcs

import (
	"slices"
	"strings"
)

// shape holds the keys that ODCS v3.0 to v3.2 give one kind of map.
type shape struct {
	noun string
	// keys holds those that are converted or become omissions, and then those that are documentation.
	keys []string
	// meaningful holds the former alone.
	meaningful []string
}

// allShapes is filled by newShape.
var allShapes []*shape

// newShape takes the keys that mean something here, and those that are known to be harmless.
func newShape(noun, meaningful, documentation string) *shape {
	s := &shape{noun: noun, keys: strings.Fields(meaningful + " " + documentation), meaningful: strings.Fields(meaningful)}
	allShapes = append(allShapes, s)
	return s
}

func (s *shape) has(key string) bool { return slices.Contains(s.keys, key) }

const (
	annotations = " id description tags customProperties authoritativeDefinitions "
	operators   = ` mustBe mustNotBe mustBeGreaterThan mustBeGreaterOrEqualTo mustBeLessThan mustBeLessOrEqualTo
		mustBeBetween mustNotBeBetween `
	boundOptions = " minimum maximum exclusiveMinimum exclusiveMaximum "

	vectorDocumentation = " distanceMetric embeddingModel embeddingModelVersion "
	serverAddresses     = ` account catalog database dataset delimiter encoding endpointUrl format host location path port
		project region regionName schema serviceName stagingDir stream warehouse `
)

var (
	contractShape = newShape("the contract",
		"apiVersion kind id version status servers schema tags team slaProperties slaDefaultElement customProperties",
		"name tenant domain dataProduct description context support price roles authoritativeDefinitions contractCreatedTs")
	objectShape = newShape("an object",
		"name physicalName description properties tags quality relationships customProperties",
		`id logicalType physicalType businessName dataGranularityDescription deprecated synonyms context
		authoritativeDefinitions`)
	propertyShape = newShape("a property",
		`name physicalName description logicalType logicalTypeOptions physicalType required unique primaryKey partitioned
		partitionKeyPosition classification tags enum quality relationships properties items map semanticType customProperties`,
		`id businessName primaryKeyPosition encryptedName transformSourceObjects transformLogic transformDescription examples
		criticalDataElement deprecated synonyms authoritativeDefinitions`)
	optionsShape = newShape("logicalTypeOptions",
		boundOptions+`format minLength maxLength pattern multipleOf timezone defaultTimezone required minProperties
		maxProperties minItems maxItems uniqueItems dimensions elementType normalized`,
		vectorDocumentation)
	mapShape  = newShape("a map", "key value", "")
	ruleShape = newShape("a quality rule",
		operators+"type metric rule arguments validValues unit severity query engine implementation",
		annotations+"name dimension method businessImpact schedule scheduler")
	argumentsShape    = newShape("a rule's arguments", "validValues pattern missingValues properties", "")
	serviceLevelShape = newShape("a service level",
		"property value valueExt unit element",
		"id description driver schedule scheduler customProperties authoritativeDefinitions")
	serverShape = newShape("a server",
		"server type environment catalogUrl namespace workgroup"+serverAddresses,
		"id description roles customProperties")
	teamShape   = newShape("a team", "name members", annotations)
	memberShape = newShape("a team member", "username name role dateOut", annotations+"dateIn replacedByUsername comment")
	// The standard leaves a description open to other keys.
	descriptionShape = newShape("the description", "", "purpose usage limitations customProperties authoritativeDefinitions")
)

// shapesByKey gives the shape of the map, or of each map in the list, that a key holds.
var shapesByKey = map[string]*shape{
	"schema":             objectShape,
	"properties":         propertyShape,
	"items":              propertyShape,
	"logicalTypeOptions": optionsShape,
	"map":                mapShape,
	"quality":            ruleShape,
	"arguments":          argumentsShape,
	"slaProperties":      serviceLevelShape,
	"servers":            serverShape,
	"team":               teamShape,
	"members":            memberShape,
	"description":        descriptionShape,

	"enum":             newShape("an enum's entry", "value", annotations+"label"),
	"relationships":    newShape("a relationship", "type from to", "id customProperties"),
	"customProperties": newShape("a custom property", "property value", "id description vendor"),

	"authoritativeDefinitions": newShape("an authoritative definition", "", "id url type description"),

	"support":  newShape("a support channel", "", "id channel url description tool scope invitationUrl customProperties"),
	"price":    newShape("the price", "", "id priceAmount priceCurrency priceUnit"),
	"roles":    newShape("a role", "", "id role description access firstLevelApprovers secondLevelApprovers customProperties"),
	"synonyms": newShape("a synonym", "", "id synonym description locale source status customProperties"),

	"context":            newShape("a context", "", "instructions verifiedStatements constraints"),
	"verifiedStatements": newShape("a verified statement", "", "id question answer tags customProperties authoritativeDefinitions"),
	"constraints":        newShape("a context's constraint", "", "id constraint tags customProperties authoritativeDefinitions"),
}

// The tables below narrow a shape by a type. They name, for each type, its own keys among those that depend on the type.

var optionsByType = keysByType(map[string]string{
	"string":         "format minLength maxLength pattern",
	"date":           "format" + boundOptions,
	"timestamp time": "format timezone defaultTimezone" + boundOptions,
	"integer number": "format multipleOf" + boundOptions,
	"object":         "required minProperties maxProperties",
	"array":          "minItems maxItems uniqueItems",
	"vector":         "dimensions elementType normalized" + vectorDocumentation,
})

var contentsByType = keysByType(map[string]string{
	"string date timestamp time integer number boolean vector": "",

	"object": "properties",
	"array":  "items",
	"map":    "map",
})

var ruleKeysByType = keysByType(map[string]string{
	"text":    "",
	"library": operators + "arguments rule validValues",
	"sql":     operators + "query",
	"custom":  "engine implementation",
})

var serverKeysByType = keysByType(map[string]string{
	"cloudsql db2 hana postgres postgresql sqlserver vertica":       "host port database schema",
	"clickhouse denodo hive impala informix mysql synapse teradata": "host port database",
	"btrieve fastobjects ingres poet vectorwise versant zen":        "host port database",

	"api":           "location",
	"athena":        "catalog schema regionName stagingDir workgroup",
	"azure sftp":    "location format delimiter encoding",
	"bigquery":      "project dataset",
	"custom":        serverAddresses,
	"databricks":    "host catalog schema",
	"dremio exasol": "host port schema",
	"duckdb":        "database schema",
	"glue":          "account database location format encoding",
	"iceberg":       "catalog catalogUrl namespace warehouse",
	"kafka":         "host format encoding",
	"kinesis":       "stream region format encoding",
	"local":         "path format encoding",
	"oracle":        "host port serviceName",
	"presto":        "host catalog schema",
	"pubsub":        "project",
	"redshift":      "host database schema region account",
	"s3":            "location endpointUrl format delimiter encoding",
	"snowflake":     "host port account database schema warehouse",
	"trino":         "host port catalog schema",
})

// typedKeys holds the keys that go only with some types.
type typedKeys struct {
	byType  map[string][]string
	isTyped map[string]bool
}

func keysByType(table map[string]string) typedKeys {
	typed := typedKeys{byType: map[string][]string{}, isTyped: map[string]bool{}}
	for types, keys := range table {
		for name := range strings.FieldsSeq(types) {
			typed.byType[name] = strings.Fields(keys)
		}
		for key := range strings.FieldsSeq(keys) {
			typed.isTyped[key] = true
		}
	}
	return typed
}

// denies reports whether a key goes with other types, and not with this one. An unknown type denies none.
func (table typedKeys) denies(typeName, key string) bool {
	if !table.isTyped[key] {
		return false
	}
	own, isKnown := table.byType[typeName]
	return isKnown && !slices.Contains(own, key)
}
