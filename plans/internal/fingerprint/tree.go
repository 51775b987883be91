// Package fingerprint hashes plans in two ways: as Invaract's version 4, which is stored,
// and exactly, in memory, to tell what differs between two plans.
package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
)

// hash is that of a node in a tagged tree.
type hash [sha256.Size]byte

func (h hash) String() string { return hex.EncodeToString(h[:]) }

func leaf(text string) hash {
	return sha256.Sum256(append(binary.AppendUvarint(append(make([]byte, 0, 128), 1), uint64(len(text))), text...))
}

func number(n int64) hash { return leaf(strconv.FormatInt(n, 10)) }

func flag(on bool) hash {
	if on {
		return leaf("\x01")
	}
	return leaf("\x00")
}

func tag(name string, fields ...hash) hash {
	data := appendTag(make([]byte, 0, 256), name, len(fields))
	for _, field := range fields {
		data = append(data, field[:]...)
	}
	return sha256.Sum256(data)
}

// appendTag appends what stands before the hashes of a tag's fields.
func appendTag(data []byte, name string, fields int) []byte {
	data = append(data, 0)
	data = binary.AppendUvarint(data, uint64(len(name)))
	data = append(data, name...)
	return binary.AppendUvarint(data, uint64(fields))
}

// optional takes the empty text for an absent value.
func optional(text string) hash {
	if text == "" {
		return tag("Option")
	}
	return tag("Option", leaf(text))
}

// sorted sorts in place.
func sorted(hashes []hash) []hash {
	slices.SortFunc(hashes, func(a, b hash) int { return bytes.Compare(a[:], b[:]) })
	return hashes
}

func each[T any](items []T, of func(T) hash) []hash {
	hashes := make([]hash, len(items))
	for i, item := range items {
		hashes[i] = of(item)
	}
	return hashes
}
