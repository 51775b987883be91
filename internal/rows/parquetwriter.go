package rows

import (
	"io"
	"math/big"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// parquetWriter copies rows, and adds the values of their partitions as further columns.
type parquetWriter struct {
	*parquet.Writer
	added []addedColumn
	// constants holds the values of those columns for the rows of one file, from.
	from      *parquetSource
	constants []parquet.Value
	row       [1]parquet.Row
}

// addedColumn holds a partition's values.
type addedColumn struct {
	parquet.Node
	name   string
	encode func(*partition) parquet.Value
}

func (c addedColumn) Name() string { return c.name }

// Value is called only for rows that are Go values.
func (addedColumn) Value(reflect.Value) reflect.Value { return reflect.Value{} }

func (s *parquetSource) newWriter(out io.Writer) writer {
	const rowsPerGroup = 100_000
	w := &parquetWriter{}
	root := reencoded{Node: s.schema}
	for _, p := range s.folder.beyond(s.hasColumn) {
		t := contract.Type{Name: "string"}
		if p.field != nil && !p.field.keptAsText {
			t = p.field.dataType
		}
		node, encode := encodingOf(t)
		column := addedColumn{parquet.Optional(node), p.key, encode}
		w.added = append(w.added, column)
		root.added = append(root.added, column)
	}
	schema := parquet.NewSchema(s.schema.Name(), root)
	w.Writer = parquet.NewWriter(out, schema, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))
	return w
}

// encodingOf returns the column for a type, and how to put a value that is not NULL into it.
func encodingOf(t contract.Type) (parquet.Node, func(*partition) parquet.Value) {
	asInt32 := func(p *partition) parquet.Value { return parquet.Int32Value(int32(p.cell.Int)) }
	asInt64 := func(p *partition) parquet.Value { return parquet.Int64Value(p.cell.Int) }
	switch t.Name {
	case "byte":
		return parquet.Int(8), asInt32
	case "short":
		return parquet.Int(16), asInt32
	case "integer":
		return parquet.Int(32), asInt32
	case "long":
		return parquet.Int(64), asInt64
	case "date":
		return parquet.Date(), asInt32
	case "timestamp", "timestamp_ntz":
		return parquet.TimestampAdjusted(parquet.Microsecond, t.Name == "timestamp"), asInt64
	case "boolean":
		return parquet.Leaf(parquet.BooleanType), func(p *partition) parquet.Value { return parquet.BooleanValue(p.cell.Int != 0) }
	case "float":
		return parquet.Leaf(parquet.FloatType), func(p *partition) parquet.Value { return parquet.FloatValue(float32(p.cell.Float)) }
	case "double":
		return parquet.Leaf(parquet.DoubleType), func(p *partition) parquet.Value { return parquet.DoubleValue(p.cell.Float) }
	case "decimal":
		node := parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(decimalBytes))
		return node, func(p *partition) parquet.Value { return decimalValue(p.cell, t.Scale) }
	}
	return parquet.String(), func(p *partition) parquet.Value { return parquet.ByteArrayValue([]byte(p.text)) }
}

// decimalBytes is room for Spark's 38 digits.
const decimalBytes = 16

// decimalValue gives the digits in two's complement.
func decimalValue(cell values.Value, scale int) parquet.Value {
	digits := new(big.Rat).Quo(cell.Exact(), values.Unit(scale)).Num()
	digits.Mod(digits, new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes))
	return parquet.FixedLenByteArrayValue(digits.FillBytes(make([]byte, decimalBytes)))
}

func (w *parquetWriter) keep(from source) (err error) {
	defer damaged(&err)
	s, _ := from.(*parquetSource)
	if s != w.from {
		w.from = s
		w.constants = w.constantsOf(s)
	}
	w.row[0] = append(append(w.row[0][:0], s.batch[0]...), w.constants...)
	_, err = w.WriteRows(w.row[:])
	return err
}

func (w *parquetWriter) constantsOf(s *parquetSource) (constants []parquet.Value) {
	for i, column := range w.added {
		// The file has the shape of the first, and so its keys.
		p := s.folder[slices.IndexFunc(s.folder, func(p *partition) bool { return p.key == column.name })]
		value := parquet.NullValue().Level(0, 0, s.root.end+i)
		if p.text != "" {
			value = column.encode(p).Level(0, 1, s.root.end+i)
		}
		constants = append(constants, value)
	}
	return constants
}

func (w *parquetWriter) close() (err error) {
	defer damaged(&err)
	return w.Close()
}

// reencoded leaves the encoding of a column to the writer. A file's schema may name one that only its levels used.
type reencoded struct {
	parquet.Node
	field parquet.Field
	// added follows the node's own fields.
	added []parquet.Field
}

func (reencoded) Encoding() encoding.Encoding { return nil }

func (r reencoded) Name() string { return r.field.Name() }

func (r reencoded) Value(base reflect.Value) reflect.Value { return r.field.Value(base) }

func (r reencoded) Fields() (fields []parquet.Field) {
	for _, f := range r.Node.Fields() {
		fields = append(fields, reencoded{Node: f, field: f})
	}
	return append(fields, r.added...)
}
