package rows

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// keyHasher gives each value of a key a digest. It reuses one buffer, since it runs for every row.
type keyHasher struct{ buffer []byte }

// digestOf returns false if one of the fields is NULL. As in SQL, such a row repeats no other.
func (h *keyHasher) digestOf(fields []int, v *verdict) (digest, bool) {
	h.buffer = h.buffer[:0]
	for _, i := range fields {
		if v.cells[i].IsNull() {
			return digest{}, false
		}
		h.buffer = v.cells[i].AppendKey(h.buffer)
	}
	sum := sha256.Sum256(h.buffer)
	return digest{binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:])}, true
}

// repeats finds the rows of a repeated key in two passes: count sees every row, and after settle, judge does.
type repeats struct {
	*rules
	keyHasher
	// digests holds those of each key: all while counting, and then only the repeated ones.
	digests []digestBag
}

func newRepeats(r *rules) *repeats {
	return &repeats{rules: r, digests: make([]digestBag, len(r.keys))}
}

func (r *repeats) count(v *verdict) {
	for i, k := range r.keys {
		if d, isWhole := r.digestOf(k.fields, v); isWhole {
			r.digests[i].add(d)
		}
	}
}

func (r *repeats) settle() {
	for i := range r.digests {
		r.digests[i].keepRepeated()
	}
}

func (r *repeats) judge(v *verdict) {
	for i, k := range r.keys {
		if r.digests[i].size == 0 {
			continue
		}
		if d, isWhole := r.digestOf(k.fields, v); isWhole && r.digests[i].has(d) {
			r.addRepeat(v, k)
		}
	}
}

func (r *repeats) addRepeat(v *verdict, k key) {
	texts := make([]string, len(k.fields))
	for at, i := range k.fields {
		texts[at] = v.cells[i].Format(r.fields[i].dataType)
	}
	broken := v.add(r.fields[k.fields[0]], k.rule, "a value that no other row has", strings.Join(texts, ", "))
	broken.sensitive = slices.ContainsFunc(k.fields, func(i int) bool { return r.fields[i].sensitive })
}
