package export

import (
	"cmp"
	"path"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

// secureSchemes gives the scheme by which OpenLineage knows a store that has two.
var secureSchemes = map[string]string{"abfs": "abfss", "wasb": "wasbs"}

// bucketSchemes lists the stores whose names are keys, which start with no slash.
var bucketSchemes = map[string]bool{"s3": true, "gs": true, "wasb": true, "kafka": true}

// datasetName follows OpenLineage's naming, so that these events meet those of the real runs.
func datasetName(place *catalog.Place, tableNamespace string) entityName {
	declared := place.Declared()
	location := place.Location.Canonical()
	scheme, rest, isURL := strings.Cut(location, "://")
	switch {
	case isURL:
		return urlName(scheme, withoutPartitions(rest))
	case declared.Format == "kafka":
		return entityName{"kafka", location}
	case place.Location.IsTable():
		table := strings.TrimPrefix(strings.ReplaceAll(place.Location.Identity(), "`", ""), "spark_catalog.")
		return tableName(table, cmp.Or(metastoreOf(declared.Catalog), tableNamespace))
	case strings.HasPrefix(location, "dbfs:/"):
		return entityName{"dbfs", withoutPartitions(strings.TrimPrefix(location, "dbfs:"))}
	}
	return entityName{"file", withoutPartitions(location)}
}

func urlName(scheme, rest string) entityName {
	authority, name, _ := strings.Cut(rest, "/")
	namespace := cmp.Or(secureSchemes[scheme], scheme) + "://" + authority
	if scheme == "ref" {
		return entityName{"ref", rest}
	}
	if !bucketSchemes[scheme] || name == "" {
		name = "/" + name
	}
	return entityName{namespace, name}
}

// withoutPartitions drops the key=value folders at a path's end, which are no part of a dataset's name.
func withoutPartitions(location string) string {
	for strings.Contains(path.Base(location), "=") && strings.Contains(strings.Trim(location, "/"), "/") {
		location = location[:strings.LastIndexByte(location, '/')]
	}
	return location
}

// metastoreOf returns the namespace that a contract's catalog names, or "".
func metastoreOf(c contract.Catalog) string {
	if address, isHive := strings.CutPrefix(c.Location, "thrift://"); isHive {
		return "hive://" + strings.TrimSuffix(address, "/")
	}
	if strings.HasPrefix(c.Location, gluePrefix) {
		return c.Location
	}
	return ""
}

const gluePrefix = "arn:aws:glue:"

func tableName(table, namespace string) entityName {
	if !strings.HasPrefix(namespace, gluePrefix) {
		return entityName{namespace, table}
	}
	parts := strings.Split(table, ".")
	return entityName{namespace, "table/" + strings.Join(parts[max(len(parts)-2, 0):], "/")}
}
