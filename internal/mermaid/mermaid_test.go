package mermaid

import "testing"

func TestLabelsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"gold.daily_revenue": `"gold.daily_revenue"`,
		`a"<b>`:              `"a#34;#60;b#62;"`,
		"sum(_x_)":           `"sum(#95;x#95;)"`,
		"direction TB":       `"direction#32;TB"`,
	} {
		if got := quoted(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
