// Package parquetmeta reads the footer of a Parquet file, which may be damaged, and names its types as Spark does.
package parquetmeta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	// Magic starts and ends a Parquet file.
	Magic          = "PAR1"
	encryptedMagic = "PARE"
	largestFooter  = 256 << 20
)

// ErrEncrypted is returned for a footer that cannot be read without a key.
var ErrEncrypted = errors.New("its Parquet footer is encrypted")

// Footer is the part of format.FileMetaData that describes the columns.
// parquet.OpenFile would also decode each row group, and it panics on some types and on damage.
type Footer struct {
	Schema     []format.SchemaElement `thrift:"2,required"`
	Properties []Property             `thrift:"5,optional"`
}

// Property is what a writer adds to a footer under a key of its own.
type Property struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

// StartsAsParquet reports whether a file has the first bytes of Parquet.
func StartsAsParquet(file io.ReaderAt) bool {
	var start [len(Magic)]byte
	_, err := file.ReadAt(start[:], 0)
	return err == nil && (string(start[:]) == Magic || string(start[:]) == encryptedMagic)
}

// ReadFooter reads nothing but the end of the file. If it succeeds, parquet.OpenFile meets no list that is longer than the footer.
func ReadFooter(file io.ReaderAt, size int64) (*Footer, error) {
	data, err := footerBytes(file, size)
	if err != nil {
		return nil, err
	}
	// The decoder allocates whatever a list's length asks for. A first pass that keeps nothing shows that the lengths are true.
	var nothing struct {
		Version int32 `thrift:"1,optional"`
	}
	var found Footer
	for _, target := range []any{&nothing, &found} {
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(data)).Decode(target); err != nil {
			return nil, Damaged(fmt.Sprintf("%.200s", err))
		}
	}
	return &found, nil
}

// footerBytes goes by the end of the file, which holds the footer, its length and the magic word.
func footerBytes(file io.ReaderAt, size int64) ([]byte, error) {
	var trailer [8]byte
	end := size - int64(len(trailer))
	if end > 0 {
		if _, err := file.ReadAt(trailer[:], end); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:4]))
	switch magic := string(trailer[4:]); {
	case magic == encryptedMagic:
		return nil, ErrEncrypted
	case magic != Magic:
		return nil, errors.New("it does not end in a Parquet footer, so it is cut short or is not Parquet. Give a whole Parquet file")
	case length > end || length > largestFooter:
		return nil, Damaged(fmt.Sprintf("it claims %d bytes", length))
	}
	data := make([]byte, length)
	_, err := file.ReadAt(data, end-length)
	return data, err
}

// Damaged returns the error for a footer that makes no sense.
func Damaged(detail string) error {
	return fmt.Errorf("its Parquet footer is damaged (%s). Copy or write the file again", detail)
}
