package reads

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/javatext"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// defaults holds the value that each option of Spark's readers has if the job does not set it.
var defaults = map[string]string{
	"header": "false", "delimiter": ",", "quote": `"`, "escape": `\`, "encoding": "UTF-8", "mode": "PERMISSIVE",
	"nullvalue": "", "emptyvalue": "", "nanvalue": "NaN", "positiveinf": "Inf", "negativeinf": "-Inf",
	"dateformat": "yyyy-MM-dd", "locale": "en-US", "multiline": "false", "wholetext": "false",
	"ignoreleadingwhitespace": "false", "ignoretrailingwhitespace": "false", "unescapedquotehandling": "STOP_AT_DELIMITER",
	"inferschema": "false", "enforceschema": "true", "samplingratio": "1.0", "preferdate": "true", "infertimestamp": "false",
	"primitivesasstring": "false", "prefersdecimal": "false", "dropfieldifallnull": "false",
	"allowsinglequotes": "true", "allownonnumericnumbers": "true", "positionalfieldmatching": "false",
	"recursivefilelookup": "false", "readchangefeed": "false", "includeheaders": "false",
}

// otherInXML lists the options whose default is another for XML.
var otherInXML = []string{"inferschema", "multiline", "nullvalue"}

// Options returns a read's options in one spelling, without those that only repeat a default.
// Writers have other defaults.
func Options(place ir.Dataset) map[string]string {
	if len(place.Options) == 0 {
		return nil
	}
	options := place.PlainOptions()
	for key, value := range options {
		options[key] = plainValue(key, value)
		fallback, known := defaults[key]
		if known && options[key] == fallback && (place.Format != "xml" || !slices.Contains(otherInXML, key)) {
			delete(options, key)
		}
	}
	return options
}

func plainValue(key, value string) string {
	switch key {
	case "delimiter":
		return strings.ReplaceAll(value, `\t`, "\t")
	case "encoding":
		name, _ := javatext.Charset(value)
		return cmp.Or(name, strings.ToUpper(value))
	case "mode", "unescapedquotehandling":
		return strings.ToUpper(value)
	}
	return value
}

// harmlessOptions change no value of a declared field. They choose files, versions or rows, pace a stream,
// make a connection, or add a column. A last * stands for any ending.
var harmlessOptions = newNames(`
	path paths basepath pathglobfilter recursivefilelookup modifiedbefore modifiedafter ignorecorruptfiles ignoremissingfiles
	mergeschema merge-schema compression codec extension ignoreextension fs.*

	header inferschema enforceschema multiline mode comment skiprows maxcolumns maxcharspercolumn inputbuffersize quoteall escapequotes
	allowcomments allowunquotedfieldnames allownumericleadingzeros allowbackslashescapinganycharacter allowunquotedcontrolchars
	columnnameofcorruptrecord rescueddatacolumn badrecordspath infercolumntypes schemaevolutionmode

	stream maxfilespertrigger maxbytespertrigger latestfirst filenameonly maxfileage maxcachedfiles cleansource sourcearchivedir
	checkpointlocation schemalocation schematrackinglocation cloudfiles.*

	versionasof timestampasof readchangefeed readchangedata startingversion endingversion startingtimestamp endingtimestamp
	skipchangecommits ignorechanges ignoredeletes excluderegex witheventtimeorder

	snapshot-id as-of-timestamp branch tag start-snapshot-id end-snapshot-id start-timestamp end-timestamp stream-from-timestamp
	changelog compute_updates identifier_columns net_changes split-size lookback file-open-cost vectorization-enabled batch-size streaming-*

	hoodie.datasource.query.type hoodie.datasource.read.begin.instanttime hoodie.datasource.read.end.instanttime as.of.instant

	kafka.* subscribe subscribepattern assign startingoffsets* endingoffsets* maxoffsetspertrigger minoffsetspertrigger maxtriggerdelay
	failondataloss minpartitions groupidprefix includeheaders streamname streamarn startingposition initialposition region

	url driver user password dbtable table database collection keyspace predicates partitioncolumn lowerbound upperbound numpartitions
	fetchsize querytimeout pushdown* ssl* sfurl sfuser sfpassword sfdatabase sfschema sfwarehouse sfrole tempdir parentproject

	copy.* datachange isolationlevel exclusions skipfirst recurse groupfiles groupsize`)

var (
	inColumn    = effect{staysInColumn: true}
	inText      = effect{staysInColumn: true, types: []string{"string"}}
	inFloats    = effect{staysInColumn: true, types: []string{"float", "double"}}
	inTimes     = effect{staysInColumn: true, types: []string{"date", "timestamp", "timestamp_ntz"}}
	shiftsTimes = effect{staysInColumn: true, keepsNulls: true, types: inTimes.types}
	shiftsZone  = effect{staysInColumn: true, keepsNulls: true, types: []string{"timestamp"}}
)

// parsingOptions holds the options that only the text formats look at, each with the most that it can do.
var parsingOptions = map[string]effect{
	"delimiter": {}, "quote": {}, "escape": {}, "chartoescapequoteescaping": {}, "unescapedquotehandling": {}, "linesep": {},
	"encoding": inColumn, "nullvalue": inColumn, "ignoreleadingwhitespace": inText, "ignoretrailingwhitespace": inText,
	"ignoresurroundingspaces": inText, "treatemptyvaluesasnulls": inText,
	"rowtag": inColumn, "allowsinglequotes": inColumn, "allownonnumericnumbers": inColumn, "emptyvalue": inText,
	"samplingratio": inColumn, "primitivesasstring": inColumn, "infertimestamp": inColumn, "dropfieldifallnull": inColumn,
	"nanvalue": inFloats, "positiveinf": inFloats, "negativeinf": inFloats, "prefersdecimal": inFloats,
	"dateformat": inTimes, "timestampformat": inTimes, "timestampntzformat": inTimes, "preferdate": inTimes, "enabledatetimeparsingfallback": inTimes,
	"locale": {staysInColumn: true, types: append([]string{"decimal"}, inTimes.types...)},
}

// boundedOptions holds the other options whose effect has a known bound.
var boundedOptions = map[string]effect{
	"timezone": shiftsZone, "datetimerebasemode": shiftsTimes, "int96rebasemode": shiftsTimes,
	"wholetext": inColumn, "customschema": inColumn, "cloudfiles.schemahints": inColumn,
}

// typedFormats store values and not text, so they ignore parsingOptions.
var typedFormats = []string{"parquet", "orc", "avro", "delta", "iceberg", "hudi", "jdbc"}

// declarable maps an option to its key under a dataset's 'csv'.
var declarable = map[string]string{
	"delimiter": "delimiter", "encoding": "encoding", "quote": "quote", "escape": "escape", "header": "header",
	"nullvalue": "nullValue", "dateformat": "dateFormat", "timestampformat": "timestampFormat",
}

// declaredOptions returns the options with which the contract says that the dataset is read, as Options spells them.
func (r *Read) declaredOptions() map[string]string {
	if r.format != "csv" && r.format != "" {
		return nil
	}
	given := map[string]string{}
	for key, value := range r.declared.CSV {
		given[strings.ToLower(key)] = value
	}
	return Options(ir.Dataset{Format: "csv", Options: given})
}

func (r *Read) optionDepartures() (all []departure) {
	if len(r.node.Dataset.Options) == 0 && len(r.declared.CSV) == 0 {
		return nil
	}
	want := r.declaredOptions()
	keys := slices.Collect(maps.Keys(r.node.Dataset.PlainOptions()))
	if r.isFiles() {
		// A table has options of its own, but a reader of files has only those that the job gives it.
		keys = slices.AppendSeq(keys, maps.Keys(want))
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		have, isSet := r.options[key]
		wanted, isWanted := want[key]
		if have == wanted && isSet == isWanted || r.isDeclaredPattern(key) {
			continue
		}
		if e, matters := r.effectOfOption(key); matters {
			all = append(all, departure{e, r.describeOption(key)})
		}
	}
	return all
}

// effectOfOption takes an option whose value is not the declared one.
func (r *Read) effectOfOption(key string) (_ effect, matters bool) {
	if e, known := boundedOptions[key]; known {
		return e, true
	}
	if e, known := parsingOptions[key]; known {
		e.staysInColumn = e.staysInColumn || r.splitsAsIntended(key)
		return e, !slices.Contains(typedFormats, r.format)
	}
	if key == "header" && !r.isOn(key) {
		return inColumn, true // the line of names is read as a row
	}
	// A table or a database finds its columns by name, whatever else it is told.
	return effect{staysInColumn: !r.isFiles()}, !harmlessOptions.has(key) && !isConnection(key, r.options[key])
}

// isConnection reports whether the recorder took an option or a setting for a credential or an address, other than that of a schema.
func isConnection(name, value string) bool {
	return value == ir.Withheld && !strings.Contains(strings.ToLower(name), "schema")
}

// splitsAsIntended reports whether the job's way of cutting up a file can be taken for the file's own.
func (r *Read) splitsAsIntended(key string) bool {
	if key == "linesep" {
		return strings.Trim(r.options[key], "\r\n") == ""
	}
	if _, isDeclared := r.declared.CSV[declarable[key]]; isDeclared {
		return false
	}
	// With other separators than the file's, the job would not find its columns in the header.
	// Where the contract says nothing of CSV, a schema with all its fields shows the same intent.
	return r.format == "json" || r.isNamedByHeader() || r.declared.CSV == nil && r.hasDeclaredColumns()
}

func (r *Read) describeOption(key string) string {
	name, canDeclare := declarable[key]
	if !canDeclare || r.format != "csv" {
		return "it is read with the option '" + key + "', which may change its values"
	}
	have, isSet := r.options[key]
	if !isSet {
		have = defaults[key]
	}
	if want, isDeclared := r.declared.CSV[name]; isDeclared {
		return "it is read with " + name + " '" + have + "', and declared with '" + want + "'"
	}
	return "it is read with " + name + " '" + have + "', which the contract does not declare under 'csv'"
}

// names is a set of names and of beginnings of names.
type names struct {
	whole    map[string]bool
	prefixes []string
}

func newNames(list string) names {
	n := names{whole: map[string]bool{}}
	for name := range strings.FieldsSeq(list) {
		if prefix, isOpen := strings.CutSuffix(name, "*"); isOpen {
			n.prefixes = append(n.prefixes, prefix)
		} else {
			n.whole[name] = true
		}
	}
	return n
}

func (n names) has(name string) bool {
	return n.whole[name] || slices.ContainsFunc(n.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
