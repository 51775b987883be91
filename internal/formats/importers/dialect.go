package importers

import (
	"regexp"
	"strings"
)

// Dialects lists the databases whose type names are told apart.
var Dialects = []string{"spark", "postgres", "snowflake", "bigquery", "oracle", "sqlserver", "mysql", "trino"}

// dialectMarks gives each dialect the words, and pairs of words, that speak for it. The earlier dialect wins a tie.
var dialectMarks = []struct {
	dialect string
	// banner is what the database's own tools write into a dump, which settles the matter.
	banner *regexp.Regexp
	// own marks are hardly seen elsewhere, and count for more than shared ones.
	own, shared string
	// foreign marks are ones that the database would refuse.
	foreign string
}{
	{
		dialect: "postgres", banner: regexp.MustCompile(`(?m)^-- PostgreSQL database`),
		own: "bigserial,smallserial,bytea,jsonb,timestamptz,int4,int8,float8,inherits,partition of,language plpgsql,create extension," +
			"language sql,as enum,create domain,table only,owner to,search_path,distkey,sortkey,diststyle,encode,distributed",
		shared:  "serial,character varying,without time,double precision,::,uuid,text,boolean,with time",
		foreign: "string,datetime,nvarchar,number,tinyint,`",
	},
	{
		dialect: "snowflake",
		own:     "timestamp_tz,timestamp_ntz (,timestamp_ltz (,transient,autoincrement,16777216,use warehouse,use role,data_retention_time_in_days",
		shared:  "variant,timestamp_ntz,timestamp_ltz,number,replace table,replace schema,object,cluster by,text,boolean,::",
		foreign: "`,[,struct <,clob",
	},
	{
		dialect: "spark", banner: regexp.MustCompile(`(?m)^-- Databricks notebook source`),
		own: "using delta,using parquet,using iceberg,using orc,using csv,using json,using avro,using hudi,partitioned by,tblproperties," +
			"stored as,stored by,row format,serde,use catalog,map <,clustered by",
		shared:  "string,struct <,array <,timestamp_ntz,`,location,external table,double,tinyint,boolean,replace table,cluster by,string comment,string not",
		foreign: "text,datetime,nvarchar,number",
	},
	{
		dialect: "bigquery",
		own:     "int64,float64,bignumeric,bytes,options description",
		shared:  "string,struct <,array <,`,bool,datetime,replace table,cluster by,options (,string not,string options,partition by",
		foreign: "varchar,nvarchar,char,text,double,float",
	},
	{
		dialect: "mysql", banner: regexp.MustCompile(`(?m)^(-- (MySQL|MariaDB) dump|-- phpMyAdmin|-- MySQL Script|/\*!\d{5} )`),
		own: "engine =,auto_increment,unsigned,zerofill,mediumint,tinytext,mediumtext,longtext,longblob,mediumblob,charset,fulltext key," +
			"unique key,tinyint (,int (,bigint (,enum (,update current_timestamp",
		shared:  "`,datetime,tinyint,double,text,blob,character set,boolean",
		foreign: "string,[,number,::",
	},
	{
		dialect: "oracle",
		own:     "varchar2,nvarchar2,nclob,binary_double,binary_float,pctfree,null enable",
		shared:  "number,clob,blob,sysdate",
		foreign: "string,text,bigint,datetime,`",
	},
	{
		dialect: "sqlserver",
		own:     "datetime2,datetimeoffset,smalldatetime,uniqueidentifier,dbo,nonclustered,key clustered,ansi_nulls,ntext,( max,object_id (,create proc,( distribution",
		shared:  "nvarchar,[,datetime,bit,money,identity (,getdate,tinyint,text,go",
		foreign: "string,boolean,blob,`",
	},
	{dialect: "trino", own: "row (,array (,map (,external_location,partitioned_by,with format"},
}

// beforeNames holds what a name follows.
var beforeNames = []string{"(", ",", ".", "<", "column", "add", "table", "exists", "key", "index", "constraint", "references"}

func (im *importer) assumeDialect(guess string) {
	im.Dialect = guess
	im.warn("", "the dialect was guessed to be %s; set another with --dialect", guess)
}

// guessDialect goes by keywords and types alone: a comment, or a column named "number", says nothing.
func guessDialect(text string) string {
	const ownWeight = 4
	for _, each := range dialectMarks {
		if each.banner != nil && each.banner.MatchString(text) {
			return each.dialect
		}
	}
	seen := marksOf(scanAnyDialect(text))
	best, most := "postgres", 0
	for _, each := range dialectMarks {
		score := ownWeight*countSeen(seen, each.own) + countSeen(seen, each.shared) - countSeen(seen, each.foreign)
		if score > most {
			best, most = each.dialect, score
		}
	}
	return best
}

func countSeen(seen map[string]bool, marks string) (count int) {
	for mark := range strings.SplitSeq(marks, ",") {
		if mark != "" && seen[mark] {
			count++
		}
	}
	return count
}

// scanAnyDialect tries the ways to end a quote and to start a comment, and takes the first that leaves nothing open.
func scanAnyDialect(text string) (batches []batch) {
	dialects := []string{"postgres", "spark", "mysql", "snowflake", "bigquery", "oracle"}
	if strings.Count(text, `\'`) > strings.Count(text, `\',`)+strings.Count(text, `\')`) {
		// The quote seems escaped, and two of those would close each other unnoticed.
		dialects[0], dialects[1] = dialects[1], dialects[0]
	}
	for _, dialect := range dialects {
		var err error
		if batches, err = scan(text, dialect); err == nil {
			break
		}
	}
	return batches
}

// marksOf returns the words and pairs of words of a script, without its names, texts and queries.
func marksOf(batches []batch) map[string]bool {
	seen := map[string]bool{}
	for _, b := range batches {
		seen["go"] = seen["go"] || b.isClosed && !b.tokens[len(b.tokens)-1].is(";", "end")
		for _, statement := range b.statements("") {
			if !statement.peek().is("insert", "select", "with", "update", "copy", "merge", "comment") {
				addMarks(seen, statement.until("select", "begin"))
			}
		}
	}
	return seen
}

func addMarks(seen map[string]bool, statement cursor) {
	for i, t := range statement {
		if t.kind == nameToken {
			seen[string(t.quote)] = true
		}
		// SQL Server alone puts types in quotes.
		if t.kind == textToken || t.kind == nameToken && t.quote != '[' || t.is("[") {
			continue
		}
		word := strings.ToLower(t.text)
		next := statement.at(i + 1)
		isName := i > 0 && statement[i-1].is(beforeNames...) && !t.is("unique", "fulltext", "nonclustered")
		switch {
		case word == "dbo" || next.is("=") && t.is("external_location", "partitioned_by"):
			seen[word] = true
		case next.is("=") && t.is("description", "format") && i > 1:
			seen[strings.ToLower(statement[i-2].text)+" "+word] = true
		case !isName:
			seen[word] = true
			seen[word+" "+strings.ToLower(next.text)] = true
		}
	}
}
