package rows

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/parallel"
)

// digest is 128 bits of a key's SHA-256. Among a trillion keys, the odds that two share one are below 1 in 10^14.
type digest struct{ high, low uint64 }

func compareDigests(a, b digest) int {
	if a.high != b.high {
		return cmp.Compare(a.high, b.high)
	}
	return cmp.Compare(a.low, b.low)
}

// digestBag finds repeats by sorting, which takes a quarter of a map's memory.
// It is split into buckets, so that growing never holds two copies of the whole, and sorting stays in the cache.
type digestBag struct {
	buckets [1 << 10][]digest
	size    int64
}

func (b *digestBag) bucketOf(d digest) *[]digest { return &b.buckets[d.low%uint64(len(b.buckets))] }

func (b *digestBag) add(d digest) {
	bucket := b.bucketOf(d)
	*bucket = append(*bucket, d)
	b.size++
}

// keepRepeated leaves one of each digest that was added more than once. It returns how many additions were repeats.
func (b *digestBag) keepRepeated() (repeats int64) {
	counts := make([]int64, len(b.buckets))
	parallel.For(len(b.buckets), func(i int) {
		b.buckets[i], counts[i] = repeatedIn(b.buckets[i])
	})
	b.size = 0
	for i, bucket := range b.buckets {
		b.size += int64(len(bucket))
		repeats += counts[i]
	}
	return repeats
}

func repeatedIn(all []digest) (repeated []digest, repeats int64) {
	slices.SortFunc(all, compareDigests)
	for i := 1; i < len(all); i++ {
		if all[i] != all[i-1] {
			continue
		}
		repeats++
		if len(repeated) == 0 || repeated[len(repeated)-1] != all[i] {
			repeated = append(repeated, all[i])
		}
	}
	return repeated, repeats
}

// has needs keepRepeated to have run.
func (b *digestBag) has(d digest) bool {
	_, found := slices.BinarySearchFunc(*b.bucketOf(d), d, compareDigests)
	return found
}
