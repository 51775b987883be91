package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// parseSparkType reads the JSON of a Spark data type.
func parseSparkType(text string) (contract.Type, error) {
	var parsed any
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		return contract.Type{}, fmt.Errorf("the type %.60s is unreadable: %w", text, err)
	}
	return fromSparkJSON(parsed), nil
}

func fromSparkJSON(given any) contract.Type {
	if name, isName := given.(string); isName {
		t, err := contract.ParseType(name)
		switch {
		case err != nil:
			return contract.Type{Name: "object"}
		case strings.Contains(t.Name, "char("):
			return text
		}
		return t
	}
	switch parts, _ := given.(map[string]any); parts["type"] {
	case "array":
		return contract.Type{Name: "array", Elements: []contract.Type{fromSparkJSON(parts["elementType"])}}
	case "map":
		return contract.Type{Name: "map", Elements: []contract.Type{fromSparkJSON(parts["keyType"]), fromSparkJSON(parts["valueType"])}}
	case "struct":
		t := contract.Type{Name: "struct", Members: []contract.Member{}}
		for _, field := range listOf(parts["fields"]) {
			member := record(field)
			t.Members = append(t.Members, contract.Member{Name: member.text("name"), Type: fromSparkJSON(member["type"]), NotNull: member["nullable"] == false})
		}
		return t
	default:
		if parts["sqlType"] != nil {
			return fromSparkJSON(parts["sqlType"])
		}
		return contract.Type{Name: "object"}
	}
}

// sparkType returns a type that Spark can give to a column, with nothing known to be non-null, as in a file.
// Whatever the contract leaves open, or Spark lacks, is text.
func sparkType(t contract.Type) contract.Type {
	switch {
	case t.Name == "array" && t.Elements == nil:
		t.Elements = []contract.Type{text}
	case t.Name == "map" && t.Elements == nil:
		t.Elements = []contract.Type{text, text}
	case t.Name == "struct" && t.Members == nil:
		t.Members = []contract.Member{}
	case t.Name == "interval":
		t.Name = "interval day to second"
	case !t.IsContainer() && !values.Supports(t) && !slices.Contains([]string{"binary", "variant", "void"}, t.Name) && !strings.Contains(t.Name, " "):
		return text
	}
	t.Elements, t.Members = slices.Clone(t.Elements), slices.Clone(t.Members)
	for i, element := range t.Elements {
		t.Elements[i] = sparkType(element)
	}
	for i, m := range t.Members {
		t.Members[i] = contract.Member{Name: m.Name, Type: sparkType(m.Type)}
	}
	return t
}
