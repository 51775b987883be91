package contract

import (
	"fmt"
	"testing"
)

func TestFieldIndexFindsTheFirstOfAName(t *testing.T) {
	var index fieldIndex
	for i := range 100 {
		first := &Field{Name: fmt.Sprint("f", i)}
		if index.find(first.Name) != nil {
			t.Fatalf("%s was found before it was added", first.Name)
		}
		index.add(first)
		index.add(&Field{Name: first.Name})
		if index.find(first.Name) != first || index.find("f0") != index.fields[0] {
			t.Fatalf("among %d fields, a repeat hides the first", len(index.fields))
		}
	}
}
