// Package sqltypes maps the column types of common databases to a contract's.
package sqltypes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Type is what a database's type becomes.
type Type struct {
	Name string
	// MaxLength is the declared length of a string type, or 0.
	MaxLength int
	// Unsigned is set for a number that is never negative.
	Unsigned bool
	// Guessed says what had to be assumed, if anything.
	Guessed string
}

// spellings lists, for each of a contract's types, the names that mean it.
var spellings = map[string]string{
	"string": "string,text,varchar,varchar2,nvarchar,nvarchar2,char,nchar,bpchar,character,character varying,char varying,national character," +
		"national character varying,clob,nclob,ntext,citext,tinytext,mediumtext,longtext,uuid,uniqueidentifier,xml,xmltype,json,jsonb,inet,cidr,rowid,sysname," +
		"national char,national varchar,nchar varying,long varchar,character large object,macaddr,urowid,set,name",
	"long":          "long,bigint,int8,int64,bigserial,serial8",
	"integer":       "integer,int,int4,int32,mediumint,int3,serial,serial4",
	"short":         "short,smallint,int2,smallserial,serial2",
	"byte":          "byte,tinyint,byteint",
	"double":        "double,double precision,float8,float64,binary_double",
	"float":         "float,float4,real,binary_float",
	"boolean":       "boolean,bool,bit",
	"date":          "date",
	"time":          "time,timetz,time with time zone,time without time zone",
	"timestamp":     "timestamp,timestamptz,timestamp_tz,timestamp_ltz,timestampltz,timestamp with time zone,timestamp with local time zone,datetime,datetime2,smalldatetime,datetimeoffset",
	"timestamp_ntz": "timestamp_ntz,timestampntz,timestamp without time zone",
	"binary":        "binary,varbinary,bytea,bytes,blob,tinyblob,mediumblob,longblob,raw,long raw,long varbinary,binary varying,binary large object,image,rowversion",
	"interval":      "interval",
	"geography":     "geography,geometry",
	"decimal":       "decimal,dec,numeric,number,bignumeric,bigdecimal",
	"decimal(19,4)": "money",
	"decimal(10,4)": "smallmoney",
}

// wider gives the type that holds every value of an unsigned one.
var wider = map[string]string{"byte": "short", "short": "integer", "integer": "long", "long": "decimal(20,0)"}

// snowflakeLengths are what Snowflake reports for text that was given no length.
var snowflakeLengths = []int{16_777_216, 134_217_728}

var parameters = regexp.MustCompile(`[(\[]\s*(\d+|\*|max)?\s*(?:char|byte)?\s*(?:,\s*(-?\d+)\s*)?[)\]]`)

// Map reads a type such as VARCHAR(20) or NUMBER(10,2). A dialect, such as "spark", settles the names that differ between databases.
func Map(text, dialect string) (t Type, known bool) {
	text = strings.ToLower(text)
	given := append(parameters.FindStringSubmatch(text), "", "", "")
	name := strings.Join(strings.Fields(parameters.ReplaceAllString(text, " ")), " ")
	size, _ := strconv.Atoi(given[1]) // 0 if absent
	name, unsigned := cutSign(name)
	if strings.HasPrefix(name, "interval ") {
		name = "interval"
	}
	if strings.HasPrefix(name, "geometry(") || strings.HasPrefix(name, "geography(") { // PostGIS adds a shape
		name = "geography"
	}
	for candidate, names := range spellings {
		if strings.Contains(","+names+",", ","+name+",") {
			t.Name = candidate
		}
	}
	switch {
	case t.Name == "decimal":
		t = decimal(name, size, given[2], dialect)
	case t.Name == "string" && slices.Contains(snowflakeLengths, size):
	case t.Name == "string" && dialect == "mysql" && name == "text": // its size only picks one of the four text types
	case t.Name == "string":
		t.MaxLength = size
	case dialect == "mysql" && name == "serial":
		t.Name = wider["long"]
	case dialect == "mysql" && name == "real":
		t.Name = "double"
	case dialect == "mysql" && name == "tinyint" && size == 1 && !unsigned: // what BOOLEAN stands for
		t.Name = "boolean"
	case dialect == "mysql" && name == "year":
		t.Name = "short"
	case dialect == "mysql" && name == "float" && (size <= 24 || given[2] != ""):
	case unsigned && wider[t.Name] != "" && name != "mediumint":
		t.Name = wider[t.Name]
	case name == "float" && dialect != "spark" && (size == 0 || size > 24 || dialect == "oracle"), t.Name == "float" && dialect == "snowflake":
		t.Name = "double"
	case (t.Name == "integer" || t.Name == "short" || t.Name == "byte") && (dialect == "bigquery" || dialect == "snowflake"):
		t.Name = "long"
	case name == "tinyint" && dialect == "sqlserver":
		t.Name = "short"
	case name == "timestamp" && dialect == "sqlserver": // the old name of rowversion
		t.Name = "binary"
	case name == "date" && dialect == "oracle": // it has a time of day
		t.Name = "timestamp"
	case (t.Name == "integer" || t.Name == "short") && dialect == "oracle": // other names of NUMBER(38)
		t.Name = "decimal(38,0)"
	case name == "long" && dialect == "oracle":
		t.Name = "string"
	case name == "bit" && size > 1:
		t.Name = "binary"
	}
	t.Unsigned = unsigned && t.Name != "" && t.Name != "string"
	return t, t.Name != ""
}

// cutSign takes MySQL's words for the sign off a type's name. ZEROFILL implies UNSIGNED.
func cutSign(name string) (_ string, unsigned bool) {
	var kept []string
	for _, word := range strings.Fields(name) {
		switch word {
		case "unsigned", "zerofill":
			unsigned = true
		case "signed":
		default:
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " "), unsigned
}

func decimal(name string, precision int, scaleText, dialect string) (t Type) {
	const mostDigits = 38
	scale, _ := strconv.Atoi(scaleText) // 0 if absent
	if precision == 0 && scaleText == "" {
		fixed := map[string]string{
			"spark": "decimal(10,0)", "mysql": "decimal(10,0)", "snowflake": "decimal(38,0)", "trino": "decimal(38,0)",
			"sqlserver": "decimal(18,0)", "bigquery": "decimal(38,9)",
		}[dialect]
		if fixed != "" && !strings.HasPrefix(name, "big") {
			return Type{Name: fixed}
		}
		return Type{Name: "decimal(38,18)", Guessed: name + " has no fixed precision, and became decimal(38,18)"}
	}
	precision = cmp.Or(precision, mostDigits)
	// A negative scale adds zeros before the point.
	fitted := min(max(precision, scale, precision-scale), mostDigits)
	t.Name = fmt.Sprintf("decimal(%d,%d)", fitted, min(max(scale, 0), fitted))
	if fitted != precision || scale < 0 {
		t.Guessed = fmt.Sprintf("%s(%d,%d) does not fit Spark's decimals, and became %s", name, precision, scale, t.Name)
	}
	return t
}
