package schemas

import "github.com/invaract/invaract-lint/internal/keys"

// reportObject is open, since later releases may add keys to a report.
func reportObject(properties keys.Type, required ...string) keys.Type {
	return keys.Object(properties, required...).Open()
}

func reportFile() keys.Type {
	return reportObject(keys.Type{
		"schemaVersion": keys.Choice(1),
		"base":          reportObject(keys.Type{"ref": keys.Text, "commit": keys.Text}, "ref", "commit"),
		"run":           reportObject(keys.Type{"id": keys.Text, "time": keys.Text}, "id", "time"),
		"summary":       reportSummary(),
		"findings":      keys.ListOf(reportFinding()),
		"dataQuality":   keys.ListOf(reportProof()),
		"changes":       keys.ListOf(reportChange()),
	}, "schemaVersion", "summary", "findings", "dataQuality", "changes")
}

func reportSummary() keys.Type {
	rows := reportObject(keys.Type{
		"read": keys.Integer,
		"good": keys.Integer,
		"bad":  keys.Integer,
	}, "read", "good", "bad")
	return reportObject(keys.Type{
		"contracts":   keys.Integer,
		"withoutPlan": keys.Integer,
		"errors":      keys.Integer,
		"warnings":    keys.Integer,
		"verdicts":    keys.MapOf(keys.Integer),
		"rows":        rows,
	}, "contracts", "withoutPlan", "errors", "warnings")
}

func reportFinding() keys.Type {
	return reportObject(keys.Type{
		"code":        keys.Text,
		"severity":    keys.Choice("error", "warning", "note"),
		"file":        keys.Text,
		"line":        keys.Integer,
		"column":      keys.Integer,
		"message":     keys.Text,
		"remediation": keys.Text,
		"contract":    keys.Text,
		"dataset":     keys.Text,
		"field":       keys.Text,
		"policyId":    keys.Text,
		"rule":        keys.Text,
		"count":       keys.Integer,
		"samples":     keys.ListOf(reportSample()),
	}, "code", "severity", "message")
}

func reportSample() keys.Type {
	return reportObject(keys.Type{
		"file":   keys.Text,
		"row":    keys.Integer,
		"line":   keys.Integer,
		"actual": keys.Text,
		"values": keys.MapOf(keys.Text),
	}, "file", "row", "actual")
}

func reportProof() keys.Type {
	return reportObject(keys.Type{
		"contract":   keys.Text,
		"dataset":    keys.Text,
		"field":      keys.Text,
		"kind":       keys.Choice("notNull", "equals", "oneOf", "range", "length", "fieldRange", "pattern"),
		"constraint": keys.Text,
		"verdict":    keys.Choice("Guaranteed", "Violated", "NotGuaranteed", "NotStaticallyVerifiable"),
		"reason":     keys.Text,
		"witness":    keys.MapOf(keys.ListOf(keys.MapOf(keys.Any))),
	}, "contract", "dataset", "field", "kind", "constraint", "verdict", "reason")
}

func reportChange() keys.Type {
	reader := reportObject(keys.Type{"contract": keys.Text, "owner": keys.Text, "via": keys.Text}, "contract", "via")
	return reportObject(keys.Type{
		"file":     keys.Text,
		"contract": keys.Text,
		"dataset":  keys.Text,
		"field":    keys.Text,
		"kind":     keys.Choice("schema", "column", "rows", "mutation", "io"),
		"level":    keys.Choice("patch", "minor", "major"),
		"summary":  keys.Text,
		"before":   keys.Text,
		"after":    keys.Text,
		"affects":  keys.Texts,
		"readers":  keys.ListOf(reader),
	}, "file", "contract", "kind", "level", "affects")
}
