package importers

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// sketch imports a script, and gives each table as "location(column type, ...)".
// A type is followed by ! if it is never null, and by * if it is a part of the key.
func sketch(t *testing.T, script string) (tables, warnings string) {
	t.Helper()
	text, lines, err := Import("load.sql", []byte(script), Options{})
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, d := range parseClean(t, text).Outputs {
		var columns []string
		for _, f := range d.Fields {
			column := f.Name + " " + f.ResolvedType().String()
			if !f.Nullable {
				column += "!"
			}
			if f.PrimaryKey {
				column += "*"
			}
			for _, constraint := range f.Constraints {
				column += fmt.Sprint(" ", constraint)
			}
			columns = append(columns, column)
		}
		all = append(all, fmt.Sprintf("%s(%s)", d.Location, strings.Join(columns, ", ")))
	}
	return strings.Join(all, " "), strings.Join(lines, "\n")
}

type scriptTest struct{ name, script, want, warning string }

func runScripts(t *testing.T, tests []scriptTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, warnings := sketch(t, test.script)
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
			if !strings.Contains(warnings, test.warning) {
				t.Errorf("want the warning %q in\n%s", test.warning, warnings)
			}
		})
	}
}

func TestMySQL(t *testing.T) {
	runScripts(t, []scriptTest{
		{
			name:   "signs",
			script: "CREATE TABLE s.t (a int(10) unsigned NOT NULL, b smallint zerofill unsigned, c tinyint zerofill, d int signed, e decimal(5,2) unsigned)",
			want:   "s.t(a long! range(gte=0), b integer range(gte=0), c short range(gte=0), d integer, e decimal(5,2) range(gte=0))",
		},
		{
			name:   "what follows a type",
			script: "CREATE TABLE s.t (a varchar(9) CHARACTER SET utf8 NOT NULL, b timestamp ON UPDATE CURRENT_TIMESTAMP, c set('x','y'), d enum('x') CHARSET ascii)",
			want:   "s.t(a string! length(max=9), b timestamp, c string, d string oneOf(x))",
		},
		{
			name: "indexes are no columns",
			script: `CREATE TABLE s.t (date date, text text, FULLTEXT KEY a (text), SPATIAL INDEX b (text), FULLTEXT (text), FULLTEXT c (text),
				KEY date (date), INDEX text (text(9)), KEY (date), KEY d USING BTREE (date), UNIQUE KEY e ((lower(text))), CONSTRAINT PRIMARY KEY (date))`,
			want: "s.t(date date!*, text string)", warning: "dropped FULLTEXT KEY a (text)",
		},
		{
			name:   "columns are no indexes",
			script: "CREATE TABLE s.t (key varchar(9), index int UNIQUE, period date, spatial boolean, primary boolean, check text, constraint text, like int)",
			want:   "s.t(key string length(max=9), index integer, period date, spatial boolean, primary boolean, check string, constraint string, like integer)",
		},
		{
			name: "comments and stand-ins for views",
			script: "#it's a dump\nUSE `s`;\n/*!50001 CREATE TABLE `v` (`a` tinyint) */;\nCREATE TABLE `t` (\n`a` int, # isn't, b int\n`c` int) /*!50100 PARTITION BY KEY (a) */;\n" +
				"CREATE TABLE w (a int);\nDROP TABLE IF EXISTS w;\nCREATE ALGORITHM=UNDEFINED DEFINER=`me`@`%` VIEW w AS SELECT 1;",
			want: "s.t(a integer, c integer)",
		},
	})
}

func TestColumnsFromOtherTables(t *testing.T) {
	const parent = "CREATE TABLE s.p (id int PRIMARY KEY, n int CHECK (n > 0));\n"
	const p = "s.p(id integer!*, n integer range(gt=0))"
	runScripts(t, []scriptTest{
		{name: "like", script: parent + "CREATE TABLE s.t LIKE s.p", want: p + " s.t(id integer!*, n integer range(gt=0))"},
		{name: "like in the list", script: parent + "CREATE TABLE s.t (a date, LIKE s.p)", want: p + " s.t(a date, id integer!, n integer)"},
		{
			name: "including", script: parent + "CREATE TABLE s.t (LIKE p INCLUDING ALL EXCLUDING INDEXES, CHECK (n < 9))",
			want: p + " s.t(id integer!, n integer range(gt=0, lt=9))",
		},
		{
			name: "inherits", script: parent + "CREATE TABLE s.t (a date, n int NOT NULL) INHERITS (s.p)",
			want: p + " s.t(id integer!, n integer! range(gt=0), a date)",
		},
		{
			name: "partition of", script: parent + "CREATE TABLE s.t PARTITION OF s.p (n NOT NULL) FOR VALUES IN (1)",
			want: p + " s.t(id integer!*, n integer! range(gt=0))",
		},
		{
			name: "a parent that grows", script: "CREATE TABLE s.p (a int); CREATE TABLE s.t () INHERITS (s.p); ALTER TABLE s.p ADD b date",
			want: "s.p(a integer, b date) s.t(a integer, b date)",
		},
		{name: "no parent", script: parent + "CREATE TABLE s.t (a int) INHERITS (s.gone)", want: p, warning: "t: dropped the table: it takes columns from s.gone"},
		{name: "no columns", script: parent + "CREATE TABLE s.t ()", want: p, warning: "t: dropped the table: it has no columns"},
		{name: "a query", script: parent + "CREATE TABLE s.t (a, b) AS SELECT 1, 2", want: p, warning: "its columns come from a query"},
		{
			name: "types of its own",
			script: `CREATE DOMAIN s.code AS text NOT NULL CHECK (length(VALUE) <= 3); CREATE TYPE pair AS (a s.code, b int); CREATE TYPE rig AS ENUM ('x');
				CREATE TABLE s.t OF pair; CREATE TABLE s.u (r rig); ALTER TYPE rig ADD VALUE 'y'`,
			want: "s.t(a string! length(max=3), b integer) s.u(r string oneOf(x, y))",
		},
	})
}

func TestTablesInRoutinesAreNotTablesOfTheScript(t *testing.T) {
	const inner = "\nCREATE TABLE s.inner (a date);\n"
	for name, routine := range map[string]string{
		"delimiter":    "DELIMITER $$\nCREATE DEFINER=`me`@`%` PROCEDURE p() BEGIN\nSELECT 1;" + inner + "END$$\nDELIMITER ;",
		"no delimiter": "CREATE PROCEDURE p() BEGIN\nIF a THEN SELECT CASE WHEN b THEN 1 END; END IF;" + inner + "END;",
		"trigger":      "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1;" + inner + "END;",
		"do":           "DO $do$ BEGIN" + inner + "END $do$;",
		"function":     "CREATE FUNCTION f() RETURNS void AS $$" + inner + "$$ LANGUAGE sql;",
		"batch":        "GO\nCREATE PROC dbo.p AS\nSET NOCOUNT ON;" + inner + "GO",
		"slash":        "CREATE OR REPLACE PACKAGE BODY p AS n NUMBER; PROCEDURE q IS BEGIN NULL; END;" + inner + "END;\n/",
		"declarations": "CREATE PROCEDURE p() RETURNS INT AS DECLARE n INT; BEGIN" + inner + "END;",
		"copied rows":  "COPY s.t (a) FROM stdin;\nit's" + inner + "\\.",
		"comment":      "/* a /* b */" + inner + "*/",
		"temporary":    "CREATE TEMP TABLE inner (a date);",
		"rights":       "GRANT\nCREATE TABLE,\nCREATE VIEW TO me;",
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := sketch(t, "CREATE TABLE s.before (a binary);\n"+routine+"\nCREATE TABLE s.after (a binary);")
			if want := "s.before(a binary) s.after(a binary)"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestScriptIsFollowedToItsEnd(t *testing.T) {
	runScripts(t, []scriptTest{
		{
			name: "Postgres",
			script: `SET search_path = s, pg_catalog; CREATE TABLE t (a int, b int NOT NULL, c int);
				ALTER TABLE t DROP COLUMN c, ALTER a SET NOT NULL, ALTER COLUMN a TYPE bigint USING a::bigint, ALTER b DROP NOT NULL;
				ALTER TABLE t RENAME b TO d; ALTER TABLE t RENAME TO u; ALTER TABLE u ADD e date`,
			want: "s.u(a long!, d integer, e date)",
		},
		{
			name: "MySQL",
			script: `CREATE TABLE s.t (a int, b int NOT NULL) ENGINE=InnoDB;
				ALTER TABLE s.t ADD PRIMARY KEY (a), ADD FULLTEXT KEY k (b), MODIFY a bigint AUTO_INCREMENT, CHANGE b c date, ADD d text AFTER a`,
			want: "s.t(a long!*, d string, c date)",
		},
		{
			name: "SQL Server without semicolons",
			script: "USE [shop]\nIF OBJECT_ID('t') IS NULL BEGIN CREATE TABLE dbo.t (a int, b int PRIMARY KEY (a))\nEND\n" +
				"ALTER TABLE dbo.t ADD c date, d AS (a + b)",
			want: "dbo.t(a integer!*, b integer, c date, d string)", warning: "t.d: the column names no type",
		},
		{
			name: "schemas that Snowflake prints", want: "D.A.T(N long) D.B.T(N long)",
			script: "create or replace database D; create or replace schema A; create or replace transient table T (N INT); create schema B; create table T (N INT);",
		},
		{name: "parts of a schema", script: "CREATE SCHEMA s\nCREATE TABLE t (a int);\nCREATE TABLE u (a int)", want: "s.t(a integer) default.u(a integer)"},
		{name: "created twice", script: "CREATE TABLE s.t (a int); CREATE TABLE s.t (b int)", want: "s.t(b integer)", warning: "its last definition is kept"},
		{name: "if not exists", script: "CREATE TABLE s.t (a int); CREATE TABLE IF NOT EXISTS s.t (b int)", want: "s.t(a integer)", warning: "first definition"},
		{name: "dropped", script: "CREATE TABLE s.t (a int); DROP TABLE s.t", want: "s.t(a integer)", warning: "the script later drops it"},
		{name: "a migration's way down", script: "CREATE TABLE s.t (a int, b int);\n-- +goose Down\nALTER TABLE s.t DROP b;", want: "s.t(a integer, b integer)"},
		{name: "cells", script: "CREATE TABLE s.t (a int)\n-- COMMAND ----------\nOPTIMIZE s.u COMMENT", want: "s.t(a integer)", warning: "statement OPTIMIZE"},
		{name: "Hive's members", script: "CREATE TABLE s.t (a struct<user-agent:string,n:int>)", want: "s.t(a struct<`user-agent`:string,n:integer>)"},
	})
}

func TestPlaceholdersInNames(t *testing.T) {
	for name, want := range map[string]string{
		"${db}.gold.calls": "gold.calls", "{catalog}.{schema}.calls": "calls", "{{ var('a.b') }}.calls": "calls", "`${hiveconf:a.b}.calls`": "calls",
		"lake_${env}.gold.calls": "gold.calls", "gold.calls_${env}": "gold.calls", "&{db}.calls": "calls", "[$(Db)].dbo.calls": "dbo.calls",
		"@schema.calls": "calls", ":schema.calls": "calls", "<db>.calls": "calls", "%s.calls": "calls", "$db.calls": "calls",
		"IDENTIFIER(:catalog || '.gold.calls')": "gold.calls", "gold.${table}": "gold.load",
	} {
		script := "CREATE TABLE IF NOT EXISTS " + name + " (a date); ALTER TABLE " + name + " ADD b date"
		got, warnings := sketch(t, script)
		if !strings.HasSuffix(got, "(a date, b date)") || !strings.Contains(warnings, "the name has the placeholder") {
			t.Errorf("%s: got %s with\n%s", name, got, warnings)
		}
		tables, _, err := Tables(writeTemp(t, "load.sql", script), Options{})
		if err != nil || strings.Join(tables[0].Name, ".") != want {
			t.Errorf("%s: got %v, %v; want the name %s", name, tables, err, want)
		}
	}
}

func TestDialectGuess(t *testing.T) {
	for columns, want := range map[string]string{
		"(a STRING, b INT, c TIMESTAMP_NTZ)":               "spark",
		"(a STRING, b VARIANT) USING delta":                "spark",
		"(a INT) STORED AS ORC":                            "spark",
		"(a VARCHAR, b TIMESTAMP_NTZ)":                     "snowflake",
		"(a STRING, b NUMBER(9), c VARIANT)":               "snowflake",
		"(a STRING, b INT64)":                              "bigquery",
		"(a STRING OPTIONS (description = 'x'))":           "bigquery",
		"(`a` NVARCHAR(9), `b` DATETIME)":                  "mysql",
		"(a CLOB, b INT) ENGINE=InnoDB":                    "mysql",
		"([a] [nvarchar](9))":                              "sqlserver",
		"(a VARCHAR2(9), b NUMBER)":                        "oracle",
		"(a row(b varchar)) WITH (format = 'ORC')":         "trino",
		"(string int, number int, int64 int) -- varchar2 ": "postgres",
	} {
		if got := guessDialect("CREATE TABLE t " + columns); got != want {
			t.Errorf("%s: got %s, want %s", columns, got, want)
		}
	}
}

func TestAlikeWarningsShareALine(t *testing.T) {
	const script = "CREATE TABLE s.t (a int DEFAULT 1, b int DEFAULT 2, c odd, d int DEFAULT 3, e int DEFAULT 4, f int DEFAULT 5)"
	_, got, err := Import("t.sql", []byte(script), Options{Dialect: "postgres"})
	want := []string{
		"t.a: dropped DEFAULT 1 (and 4 more like it, in t.b, t.d, t.e, ...)",
		"t.c: the type 'odd' is unknown, and became a string",
		"'import --all-warnings' lists all 6 warnings",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, all, _ := Import("t.sql", []byte(script), Options{Dialect: "postgres", AllWarnings: true}); len(all) != 6 {
		t.Errorf("got %q, want all 6", all)
	}
}

func TestWhatAScriptLeavesOfAColumn(t *testing.T) {
	runScripts(t, []scriptTest{
		{
			name:   "an added column is called key",
			script: "CREATE TABLE s.t (a bytea); ALTER TABLE s.t ADD COLUMN key text; ALTER TABLE s.t ADD COLUMN index int NOT NULL",
			want:   "s.t(a binary, key string, index integer!)",
		},
		{
			name:   "an heir gets a column without its key",
			script: "CREATE TABLE s.p (a int); CREATE TABLE s.c () INHERITS (s.p); ALTER TABLE s.p ADD COLUMN id int PRIMARY KEY",
			want:   "s.p(a integer, id integer!*) s.c(a integer, id integer!)",
		},
		{
			name: "two schemas have a type of one name",
			script: `CREATE TYPE a.e AS ENUM ('x'); CREATE TYPE b.e AS ENUM ('y'); CREATE TABLE s.t (m a.e, n b.e);
				ALTER TYPE a.e ADD VALUE 'z'`,
			want: "s.t(m string oneOf(x, z), n string oneOf(y))",
		},
		{
			name:   "a new type costs a check",
			script: "CREATE TABLE s.t (a int4 CHECK (a > 0)); ALTER TABLE s.t ALTER COLUMN a TYPE int8",
			want:   "s.t(a long)", warning: "t.a: dropped its CHECK",
		},
		{
			name:   "a query replaces a table",
			script: "CREATE TABLE s.t (a date); CREATE TABLE s.u (a date); CREATE OR REPLACE TABLE s.u AS SELECT 1 AS b",
			want:   "s.t(a date)", warning: "its columns come from a query",
		},
		{
			name: "Oracle's disabled constraints do not hold",
			script: `CREATE TABLE s.t (a VARCHAR2 NOT NULL DISABLE, b NUMBER(3) CHECK (b > 0) DISABLE,
				CONSTRAINT k PRIMARY KEY (b) DISABLE, CONSTRAINT c CHECK (b < 9) DISABLE)`,
			want: "s.t(a string, b decimal(3,0))", warning: "dropped NOT NULL DISABLE",
		},
		{
			name:   "Oracle's integers have 38 digits",
			script: "CREATE TABLE s.t (a VARCHAR2, b INTEGER, c SMALLINT)",
			want:   "s.t(a string, b decimal(38,0), c decimal(38,0))",
		},
	})
}
