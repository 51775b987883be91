package schemas

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/keys"
)

var fieldType = keys.Suggested(
	"string", "long", "integer", "double", "float", "short", "byte", "boolean",
	"date", "timestamp", "timestamp_ntz", "binary", "decimal(10,2)", "struct", "array", "map",
)

var fieldKeys = keys.List{
	{Name: "name", Type: keys.Text, Required: true, Help: "The name of the column, or of the struct's member."},
	{Name: "type", Type: fieldType, Required: true,
		Help: "A Spark type such as long, decimal(9,2) or array<string>. Inside { }, quote a type that has a comma."},
	{Name: "required", Type: keys.Bool,
		Help: "The column must exist. It then is not nullable, unless 'nullable' says so. By default, false."},
	{Name: "nullable", Type: keys.Bool, Help: "Whether a value may be NULL. By default, the opposite of 'required'."},
	{Name: "anyWidth", Type: keys.Bool,
		Help: "Whether a whole type stands for every whole one, and another numeric type for every number."},
	{Name: "dateFormat", Type: keys.Text,
		Help: "The Java pattern of a date or timestamp in a file of text, such as dd/MM/yyyy."},
	{Name: "description", Type: keys.Text, Help: "What the field means."},
	{Name: "primaryKey", Type: keys.Bool,
		Help: "Whether the field is part of the key that tells rows apart. It is checked only on rows."},
	{Name: "unique", Type: keys.Bool, Help: "Whether no two rows share a value. It is checked only on rows."},
	{Name: "partitioned", Type: keys.Bool, Help: "Whether the field is a partition key."},
	{Name: "partitionKeyPosition", Type: keys.Integer, Help: "The field's place among the partition keys, from 1."},
	{Name: "sensitivityTags", Type: keys.Texts,
		Help: "Your own labels, such as pii. An output field that derives from this one should have them too."},
	{Name: "constraints", Type: keys.ListOf(constraintType),
		Help: "What every value meets. Proofs assume an input's, and try to establish an output's. NULL breaks none."},
	{Name: "leftToData", Type: keys.ListOf(keys.Choice("notNull", "equals", "oneOf", "range", "length", "fieldRange", "pattern")),
		Help: "The field's promises that only rows are held to. It is no error if the job's plan may break one."},
	{Name: "properties", Type: keys.ListOf(keys.Ref("field")),
		Help: "The fields of a struct, of an array's elements or of a map's values."},
}

var constraintType = keys.Either(
	constraint("equals", "The field has one fixed value.", keys.List{
		{Name: "value", Type: keys.Scalar, Required: true, Help: "The only value that is allowed."},
	}),
	constraint("oneOf", "The value is in a list.", keys.List{
		{Name: "values", Type: keys.ListOf(keys.Scalar).NotEmpty(), Required: true,
			Help: "The values that are allowed."},
	}),
	constraint("range", "The value lies within numeric bounds.", bounds(keys.Number, "this number")),
	constraint("length", "The text has a given length.", keys.List{
		{Name: "exact", Type: keys.Integer, Help: "The only length that is allowed. It excludes min and max."},
		{Name: "min", Type: keys.Integer, Help: "The shortest length that is allowed."},
		{Name: "max", Type: keys.Integer, Help: "The longest length that is allowed."},
	}),
	constraint("fieldRange", "The value is bounded by other fields of its row.",
		bounds(keys.Text, "the top-level field of this name")),
	constraint("pattern", "The text matches a regular expression.", keys.List{
		{Name: "regex", Type: keys.Text, Required: true,
			Help: "A Java regular expression that the whole value must match."},
	}),
)

// constraint is the type of one kind of constraint. It needs a key beside "type", even if none is required by name.
func constraint(name, help string, own keys.List) keys.Type {
	typeKey := keys.List{{Name: "type", Type: keys.Choice(name), Required: true, Help: help}}
	return slices.Concat(typeKey, own).Object().With("minProperties", 2)
}

func bounds(boundType keys.Type, bound string) keys.List {
	return keys.List{
		{Name: "gte", Type: boundType, Help: "The value is at least " + bound + "."},
		{Name: "gt", Type: boundType, Help: "The value is greater than " + bound + "."},
		{Name: "lte", Type: boundType, Help: "The value is at most " + bound + "."},
		{Name: "lt", Type: boundType, Help: "The value is less than " + bound + "."},
	}
}
