package fingerprint

import (
	"math"
	"testing"
)

func readOf(location, alias string) *step {
	return &step{tag: "Read", location: location, alias: alias, rest: []*formula{maybe(nil)}}
}

func projectOf(input *step, named ...namedExpr) *step {
	return &step{tag: "Project", inputs: []*step{input}, named: named}
}

func writeOf(location, format, mode string, input *step) *step {
	return &step{tag: "Write", location: location, inputs: []*step{input}, rest: []*formula{fixed(optional(format)), fixed(optional(mode)), maybe(nil)}}
}

func literalOf(value hash, dataType string) *formula {
	return node("Literal", fixed(value), word(dataType))
}

func double(f float64) *formula {
	return literalOf(tag("Double", number(int64(math.Float64bits(f)))), "double")
}

// The first vector is Invaract's published one. The others follow from its rules.
func TestVersion4Vectors(t *testing.T) {
	const orders = "file:/tmp/invaract-fingerprint-example/raw/orders"
	c := reference
	join := &step{tag: "Join", inputs: []*step{readOf("t", "a"), readOf("t", "b")}, rest: []*formula{word("Inner"), maybe(node("Comparison", word("="), c("k", "a"), c("k", "b")))}}
	grouped := &step{
		tag: "Aggregate", inputs: []*step{join}, rest: []*formula{{tag: "GroupBy", parts: []*formula{c("k", "a"), c("g", "b")}, unordered: true}},
		named: []namedExpr{{"s", aggregateCall("SUM", true, node("Arithmetic", word("+"), c("x", "a"), c("y", "b")))}},
	}
	conditional := node("Conditional",
		node("Branch", node("Comparison", word("<"), function("RAND", literalOf(tag("Int", number(7)), "long")), double(-0.5)), literalOf(tag("UnrecognizedLiteralValueType", leaf("1.20")), "decimal")),
		node("Else", maybe(node("UDF", maybe(nil), node("Args", c("x", "t"), literalOf(tag("Null"), "string"))))))
	for name, vector := range map[string]struct {
		root     *step
		mutation *formula
		want     map[string]string
	}{
		"published": {
			root: writeOf("file:/tmp/invaract-fingerprint-example/gold/customer_values", "parquet", "overwrite", projectOf(readOf(orders, ""),
				namedExpr{"customer_id", c("customer_id", orders)}, namedExpr{"value", node("Arithmetic", word("*"), c("amount", orders), double(1.2))})),
			want: map[string]string{
				"overall":     "7173bc8758e3b735afc616302a32c3351494c89d7d7d9a0c7be03d761275eb0b",
				orders + "#0": "12789decf21121758b30b19080f0a66e101dcb6624e08958447bc8124a385ac9",
				"customer_id": "d0ad273a8a49f68fdae80a82730e3f04f78e821bc953d53f3e274f59ae122549",
				"value":       "fb215b585bfe17ec620bd49cb9d5f6d115973c6326301199dfdd432ede138cf4",
			},
		},
		"scopes, sorting and inlining": {
			root: projectOf(grouped, namedExpr{"out", c("s", "")}),
			want: map[string]string{"overall": "904cd6f791d1a9b5596163aa779c98cc75d4626539362dee1dd447a8c9c744c7", "out": "2733df8fe1a1d23f7889504912ea6def4c27a616989f67658f8d46d036d962ac"},
		},
		"literals, a seed and a UDF": {
			root: projectOf(readOf("t", ""), namedExpr{"v", conditional}),
			want: map[string]string{"overall": "f57045e0ce091f66d40e2ec3d83dd84317df3b9ba5b44e02e81034233589d1fa", "v": "bb537ac4de4cc50d569eb052c4c2ef892f515baf8fcaceff6bd85401bc030349"},
		},
		"a mutation": {
			root:     writeOf("t", "delta", "", projectOf(readOf("t", ""), namedExpr{"a", c("a", "t")})),
			mutation: node("RowMutation", maybe(nil), node("NotApplicable"), &formula{tag: "UpdatedColumns", parts: []*formula{word("a"), word("b"), word("c")}, unordered: true}),
			want:     map[string]string{"overall": "b5189fbf974f3b867e8fd145fa68803d6b7dfc5df7be05bf364bb4697f9ea293", "mutation": "2307a6089be843aa89fa5c24bd9918d2d3a437db53453065af954d95f7fb27c5"},
		},
	} {
		w := hierarchy(vector.root, vector.mutation)
		got := map[string]string{"overall": w.Overall.Value}
		for key, input := range w.Inputs {
			got[key] = input.Value
		}
		for key, column := range w.Outputs {
			got[key] = column.Combined.Value
		}
		if w.RowMutation != nil {
			got["mutation"] = w.RowMutation.Value
		}
		for key, want := range vector.want {
			if got[key] != want {
				t.Errorf("%s: %s is %s, want %s", name, key, got[key], want)
			}
		}
	}
}

func TestDecimalsPrintAsInJava(t *testing.T) {
	for plain, want := range map[string]string{"1.20": "1.20", "0.000001": "0.000001", "0.00000001": "1E-8", "-0.000000120": "-1.20E-7", "0.0000000": "0E-7"} {
		if got := javaDecimal(plain); got != want {
			t.Errorf("%s prints as %s, want %s", plain, got, want)
		}
	}
}
