package rows

import (
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/invaract/invaract-lint/internal/atomicfile"
)

var errMixed = errors.New("its format or columns differ from those of the files before it, so they cannot go into one --out. Check them one at a time")

// outputs holds the two sides of a split. Either may be absent.
type outputs struct {
	goodFile *atomicfile.File
	// packer stands between good and goodFile, if the file's name asks for it.
	packer  *gzip.Writer
	good    writer
	letters *letterFile
}

func createOutputs(options Options) (o *outputs, err error) {
	o = &outputs{}
	if options.Out != "" {
		o.goodFile, err = atomicfile.Create(options.Out, 0o644)
		if err != nil {
			return o, err
		}
		if strings.EqualFold(filepath.Ext(options.Out), gzipExtension) {
			o.packer = gzip.NewWriter(o.goodFile)
		}
	}
	if options.DeadLetters != "" {
		o.letters, err = createLetterFile(options.DeadLetters)
	}
	return o, err
}

// shapeLike gives the good rows the format of a file, unless they have one.
func (o *outputs) shapeLike(first source) {
	if o.goodFile == nil || o.good != nil {
		return
	}
	var out io.Writer = o.goodFile
	if o.packer != nil {
		out = o.packer
	}
	o.good = first.newWriter(out)
}

func (o *outputs) keep(from source) error {
	if o.good == nil {
		return nil
	}
	return o.good.keep(from)
}

// commit adds the dead letters first, so that good rows never appear without them.
func (o *outputs) commit() error {
	var steps []func() error
	if o.good != nil {
		steps = append(steps, o.good.close)
	}
	if o.packer != nil {
		steps = append(steps, o.packer.Close)
	}
	if o.letters != nil {
		steps = append(steps, o.letters.commit)
	}
	if o.goodFile != nil {
		steps = append(steps, o.goodFile.Commit)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (o *outputs) discard() {
	if o.goodFile != nil {
		o.goodFile.Discard()
	}
	if o.letters != nil {
		o.letters.spool.Discard()
	}
}
