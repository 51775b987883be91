package importers

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
)

// sparkSchemaKey is where Spark leaves its own schema in a footer.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

func hasParquetName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".parquet") }

// isParquetFile reports whether a path leads to a regular file that is named or starts as Parquet.
func isParquetFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if hasParquetName(path) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return parquetmeta.StartsAsParquet(file)
}

// parquetFile reads nothing but the footer, so the file may have any size.
func (im *importer) parquetFile(path string) *table {
	file, err := os.Open(path)
	if err != nil {
		im.fail("%w", err)
		return &table{}
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		im.fail("%w", err)
		return &table{}
	}
	return im.parquet(file, size)
}

func (im *importer) parquet(file io.ReaderAt, size int64) *table {
	t := &table{format: "parquet"}
	found, err := parquetmeta.ReadFooter(file, size)
	if errors.Is(err, parquetmeta.ErrEncrypted) {
		err = fmt.Errorf("%w. Import what df.schema.json() gives for it", err)
	}
	if err != nil {
		im.fail("%w", err)
		return t
	}
	for _, property := range found.Properties {
		if property.Key != sparkSchemaKey {
			continue
		}
		// Spark too falls back on Parquet's types if it cannot read its own schema.
		trial := &importer{}
		if trial.sparkSchema(property.Value); trial.err == nil {
			t.fields = im.sparkSchema(property.Value)
			return t
		}
		im.warn("", "dropped Spark's own schema in the footer: %v", trial.err)
	}
	elements := found.Schema
	if root := im.parquetTree(&elements, 0); im.err == nil {
		t.fields = im.parquetFields(root, "", 0)
	}
	return t
}

// parquetNode is a column, or a group of them.
type parquetNode struct {
	format.SchemaElement
	children []*parquetNode
}

// parquetTree takes one node off a footer's list, in which children follow their parent.
func (im *importer) parquetTree(elements *[]format.SchemaElement, level int) *parquetNode {
	// A list or map takes two levels of groups.
	const mostLevels = 2*deepest + 2
	switch {
	case len(*elements) == 0:
		im.fail("%w", parquetmeta.Damaged("its list of columns ends early"))
		return nil
	case level > mostLevels:
		im.fail("the schema is nested more than %d deep", deepest)
		return nil
	}
	n := &parquetNode{SchemaElement: (*elements)[0]}
	*elements = (*elements)[1:]
	for len(n.children) < int(n.NumChildren.V) && im.err == nil {
		n.children = append(n.children, im.parquetTree(elements, level+1))
	}
	return n
}

func (n *parquetNode) isRepeated() bool { return n.RepetitionType.V == format.Repeated }

func (im *importer) parquetFields(group *parquetNode, parent string, depth int) (fields []*field) {
	for _, n := range group.children {
		where := contract.FieldPath(parent, n.Name)
		if !im.count(where, depth) {
			return nil
		}
		f := im.parquetField(n, where, depth)
		f.name = n.Name
		f.required = true
		f.notNull = n.RepetitionType.V != format.Optional
		fields = append(fields, f)
	}
	return fields
}

// parquetField takes a node that repeats outside a list or map for an array.
func (im *importer) parquetField(n *parquetNode, where string, depth int) *field {
	if !n.isRepeated() {
		return im.parquetValue(n, where, depth)
	}
	f := &field{}
	im.contain(f, where, "array<", im.parquetValue(n, where, depth+1))
	return f
}

// parquetValue gives the type of one occurrence of a node.
func (im *importer) parquetValue(n *parquetNode, where string, depth int) *field {
	if len(n.children) == 0 && n.Type.Valid {
		return &field{dataType: im.parquetScalar(n, where)}
	}
	switch parquetmeta.Annotation(&n.SchemaElement).(type) {
	case *format.ListType:
		return im.parquetList(n, where, depth)
	case *format.MapType:
		return im.parquetMap(n, where, depth)
	case *format.VariantType:
		im.warn(where, "the type variant became a string")
		return &field{dataType: "string"}
	}
	return &field{dataType: "struct", members: im.parquetFields(n, where, depth+1)}
}

func (im *importer) parquetScalar(n *parquetNode, where string) string {
	name, doubt := parquetmeta.ScalarType(&n.SchemaElement)
	if doubt != "" {
		im.warn(where, "%s", doubt)
	}
	if name == "" {
		im.fail("%w", parquetmeta.Damaged(where+" has no valid type"))
	}
	return name
}

func (im *importer) parquetList(list *parquetNode, where string, depth int) *field {
	f := &field{}
	if len(list.children) != 1 || !list.children[0].isRepeated() {
		im.fail("%w", parquetmeta.Damaged("the list "+where+" does not hold one repeated field"))
		return f
	}
	repeated := list.children[0]
	// In the layouts of older writers, the repeated node is itself the element.
	if len(repeated.children) != 1 || repeated.Name == "array" || repeated.Name == list.Name+"_tuple" {
		im.contain(f, where, "array<", im.parquetValue(repeated, where, depth+1))
	} else {
		im.contain(f, where, "array<", im.parquetField(repeated.children[0], where, depth+1))
	}
	return f
}

func (im *importer) parquetMap(group *parquetNode, where string, depth int) *field {
	f := &field{}
	if len(group.children) != 1 || len(group.children[0].children) != 2 {
		im.fail("%s: the map does not hold a key and a value, so Spark cannot read it. Write the file again without that column", where)
		return f
	}
	entry := group.children[0].children
	key := im.parquetField(entry[0], where, depth+1)
	im.contain(f, where, "map<"+key.wholeType()+",", im.parquetField(entry[1], where, depth+1))
	return f
}
