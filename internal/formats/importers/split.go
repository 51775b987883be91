package importers

import (
	"fmt"
	"regexp"
	"strings"
)

// Contract is the contract of one table.
type Contract struct {
	// ID differs from the others of its file in more than letter case, and is safe as a file's name.
	ID   string
	Text string
	// Err is set, in place of Text, if the table gives no valid contract.
	Err error
}

// Split returns a contract for each table of a file, or for a folder of Parquet files.
func Split(path string, options Options) (contracts []Contract, warnings []string, _ error) {
	im := &importer{Options: options, file: path, apart: true}
	tables := im.load()
	if im.err != nil {
		return nil, nil, im.err
	}
	for i, id := range uniqueIDs(tables) {
		if text, c := im.ownContract(tables[i], id); c == nil {
			contracts = append(contracts, Contract{ID: id, Err: tables[i].failure()})
		} else {
			contracts = append(contracts, Contract{ID: id, Text: text})
		}
	}
	return contracts, im.warningLines(), nil
}

// uniqueIDs names each table by as few parts of its name as tell it apart, and by a number if none do.
func uniqueIDs(tables []*table) []string {
	const mostParts = 3
	ids := make([]string, len(tables))
	uses := map[string]int{}
	for parts := 1; parts <= mostParts; parts++ {
		for i, t := range tables {
			if parts == 1 || uses[strings.ToLower(ids[i])] > 1 {
				ids[i] = fileID(strings.Join(t.path[max(0, len(t.path)-parts):], "_"))
			}
		}
		uses = countUses(ids)
	}
	lastNumber := map[string]int{}
	for i, id := range ids {
		key := strings.ToLower(id)
		lastNumber[key]++
		if lastNumber[key] == 1 {
			continue
		}
		// Another table may be called tides_2 in its own right.
		for uses[fmt.Sprintf("%s_%d", key, lastNumber[key])] > 0 {
			lastNumber[key]++
		}
		ids[i] = fmt.Sprintf("%s_%d", id, lastNumber[key])
	}
	return ids
}

func countUses(ids []string) map[string]int {
	uses := map[string]int{}
	for _, id := range ids {
		uses[strings.ToLower(id)]++
	}
	return uses
}

// windowsDevice matches the names that Windows allows no file to have.
var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)

// fileID has no slash and no dot, so it leads nowhere and hides nothing.
func fileID(name string) string {
	const longest = 120
	id := IDOf(strings.ReplaceAll(name, ".", " "))
	if windowsDevice.MatchString(id) {
		return id + "_table"
	}
	return id[:min(len(id), longest)]
}
