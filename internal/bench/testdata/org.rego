# org.yaml, for conftest.
package main

deny contains "[owned] there is no owner" if not input.extensions.owner

deny contains sprintf("[named] %s is not in snake case", [name]) if {
	some side in ["inputs", "outputs"]
	name := input[side][_].schema.fields[_].name
	not regex.match(`^[a-z][a-z0-9_]*$`, name)
}

deny contains sprintf("[delta] %s is in another format", [output.name]) if {
	some output in input.outputs
	lower(object.get(output, "format", "")) != "delta"
}

deny contains sprintf("[described] %s has no description", [output.name]) if {
	some output in input.outputs
	not output.description
}
