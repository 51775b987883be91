package yamldoc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const saveAsUTF8 = "Save the file as UTF-8."

// decode returns the document as UTF-8 with LF line ends and no byte order mark.
func decode(data []byte) (string, *Error) {
	if len(data) > MaxBytes {
		return "", &Error{1, 1, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20), "Split it, or list it under 'exclude' in the config."}
	}
	text := Text(data)
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text, nil
	}
	line, column := 1, 1
	for i, r := range text {
		switch {
		case r == 0:
			return "", &Error{line, column, "the file has a NUL byte: it is binary, or UTF-16 without a byte order mark", saveAsUTF8}
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"):
			return "", &Error{line, column, fmt.Sprintf("the byte 0x%02X is not valid in the file's encoding; it may be Latin-1 or Windows-1252, not UTF-8", text[i]), saveAsUTF8}
		case r == '\n':
			line, column = line+1, 0
		}
		column++
	}
	return text, nil
}

// Text converts a file to the form that positions refer to. Invalid bytes stay invalid.
func Text(data []byte) string {
	var text string
	if order := utf16Order(data); order != nil {
		text = fromUTF16(data[2:], order)
	} else {
		text = string(data)
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text
}

func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	const invalid = 0xFF
	text := make([]byte, 0, len(data))
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	if len(data) > 0 {
		text = append(text, invalid)
	}
	return string(text)
}
