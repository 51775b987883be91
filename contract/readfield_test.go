package contract

import (
	"testing"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

func TestEachKeyOfAFieldIsRead(t *testing.T) {
	for _, key := range fieldKeys {
		field := &yamldoc.Node{Kind: yamldoc.Map, Children: []yamldoc.Node{{Key: key, Kind: yamldoc.Scalar}}}
		if fieldValuesOf(field).hasOtherKeys {
			t.Errorf("'%s' is known, and so gets no warning, but nothing reads it", key)
		}
	}
}
