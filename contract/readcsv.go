package contract

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/javatext"
	"github.com/invaract/invaract-lint/report"
)

var (
	csvKeys = []string{"delimiter", "sep", "encoding", "quote", "escape", "nullValue", "dateFormat", "timestampFormat", "header"}
	// extendedCharset matches the JVM's vendor charsets, which have no IANA name.
	extendedCharset = regexp.MustCompile(`^(?i)x-(ibm|windows|mac|euc|iso|ms|sjis|big5|utf|jis)[\w-]*$`)
)

func (r reader) csv(d *Dataset, options *yamldoc.Node) {
	if !r.Is(options, yamldoc.Map) {
		return
	}
	r.RefuseUnknownKeys(options, csvKeys...)
	if d.Format != "" && d.Format != "csv" {
		r.Add(report.IneffectiveSetting, options, fmt.Sprintf("the format is %s, not csv", d.Format), "Remove the csv options, or change the format.")
	}
	d.CSV = map[string]string{}
	for _, key := range csvKeys {
		n := options.Get(key)
		switch {
		case n == nil:
		case key == "header":
			d.CSV[key] = strconv.FormatBool(r.Flag(n))
		case !r.Is(n, yamldoc.Scalar):
		case key == "delimiter" || key == "sep":
			r.delimiter(d, n)
		default:
			d.CSV[key] = r.Text(n)
			r.checkCSVOption(n)
		}
	}
}

func (r reader) delimiter(d *Dataset, n *yamldoc.Node) {
	delimiter := strings.ReplaceAll(r.Text(n), `\t`, "\t")
	switch earlier, given := d.CSV["delimiter"]; {
	case given && earlier != delimiter:
		r.Fail(n, "'sep' and 'delimiter' are the same option, and they differ", "Keep one of the two.")
	case delimiter == "":
		r.Fail(n, "the delimiter is empty", `Write a character such as ",".`)
	case utf8.RuneCountInString(delimiter) > 1:
		r.Add(report.LongCSVDelimiter, n, fmt.Sprintf("the delimiter '%s' has several characters", delimiter), "Use one character, if the files allow it.")
	}
	d.CSV["delimiter"] = delimiter
}

func (r reader) checkCSVOption(n *yamldoc.Node) {
	switch n.Key {
	case "quote", "escape":
		if utf8.RuneCountInString(n.Text) != 1 {
			r.Fail(n, fmt.Sprintf("'%s' is not one character", n.Text), `Write one character, such as '"'.`)
		}
	case "encoding":
		if name, _ := javatext.Charset(n.Text); name == "" && !extendedCharset.MatchString(n.Text) {
			r.Fail(n, fmt.Sprintf("'%s' is not a charset that the JVM knows", n.Text), "Write a name such as UTF-8, UTF-16 or ISO-8859-1.")
		}
	case "dateFormat", "timestampFormat":
		r.checkDatePattern(n)
	}
}

func (r reader) checkDatePattern(n *yamldoc.Node) {
	if _, err := javatext.ParsePattern(n.Text); err != nil {
		r.Fail(n, fmt.Sprintf("'%s' is not a Java date pattern: %v", n.Text, err),
			"Write a pattern such as yyyy-MM-dd, with literal letters in single quotes.")
	}
}
