// Package schemas describes each kind of file as a JSON Schema, for editors.
package schemas

import (
	"encoding/json"
	"strings"
)

type schema map[string]any

var (
	text    = schema{"type": "string"}
	flag    = schema{"type": "boolean"}
	whole   = schema{"type": "integer"}
	scalar  = schema{"type": []string{"string", "number", "boolean"}}
	number  = schema{"type": []string{"number", "string"}}
	texts   = listOf(text)
	date    = schema{"type": "string", "pattern": `^\d{4}-\d\d-\d\d$`}
	anyData = schema{}
)

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func mapOf(value schema) schema { return schema{"type": "object", "additionalProperties": value} }

func either(choices ...schema) schema { return schema{"anyOf": choices} }

func oneOrMany(item schema) schema { return either(item, listOf(item)) }

func choice[T any](values ...T) schema { return schema{"enum": values} }

// suggested offers values without refusing others.
func suggested(words string) schema { return either(choice(strings.Fields(words)...), text) }

func ref(name string) schema { return schema{"$ref": "#/$defs/" + name} }

// object takes its required keys as one text, and refuses keys that it does not list.
func object(required string, properties schema) schema {
	return schema{"type": "object", "required": append([]string{}, strings.Fields(required)...), "properties": properties, "additionalProperties": false}
}

func (s schema) with(key string, value any) schema {
	copied := schema{key: value}
	for name, each := range s {
		if name != key {
			copied[name] = each
		}
	}
	return copied
}

func (s schema) open() schema { return s.with("additionalProperties", true) }

func (s schema) doc(description string) schema { return s.with("description", description) }

// For returns the schema of contract, policy, config, plan or report, and nil for any other kind.
func For(kind string) []byte {
	build := map[string]func() schema{"contract": contractFile, "policy": policyFile, "config": configFile, "plan": planFile, "report": reportFile}[kind]
	if build == nil {
		return nil
	}
	root := build().with("$schema", "https://json-schema.org/draft/2020-12/schema").with("title", "invaract-lint "+kind)
	encoded, _ := json.MarshalIndent(root, "", "  ") // it holds only text, numbers, lists and maps
	return append(encoded, '\n')
}
