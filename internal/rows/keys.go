package rows

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/values"
)

// repeats says, for the hash of each key's value, whether more than one row has it.
type repeats map[[16]byte]bool

// texts returns a key's values in one spelling each, or nil if one is NULL.
func (r *rules) texts(k key, v *verdict) (all []string) {
	for _, i := range k.fields {
		cell := v.cells[i]
		if cell.IsNull() {
			return nil
		}
		if cell.Kind == values.Floating && cell.Float == 0 {
			cell.Float = 0 // -0 is the same key
		}
		all = append(all, cell.Format(r.fields[i].dataType))
	}
	return all
}

func hashOf(index int, texts []string) [16]byte {
	data := strconv.AppendInt(nil, int64(index), 10)
	for _, text := range texts {
		data = strconv.AppendQuote(data, text)
	}
	sum := sha256.Sum256(data)
	return [16]byte(sum[:16])
}

func (r *rules) countKeys(v *verdict, seen repeats) {
	for i, k := range r.keys {
		if texts := r.texts(k, v); texts != nil {
			hash := hashOf(i, texts)
			_, seen[hash] = seen[hash]
		}
	}
}

func (r *rules) judgeKeys(v *verdict, seen repeats) {
	for i, k := range r.keys {
		if texts := r.texts(k, v); texts != nil && seen[hashOf(i, texts)] {
			broken := v.add(r.fields[k.fields[0]], k.rule, "a value that no other row has", strings.Join(texts, ", "))
			broken.sensitive = slices.ContainsFunc(k.fields, func(i int) bool { return r.fields[i].sensitive })
		}
	}
}
