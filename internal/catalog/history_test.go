package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

// started is the entry of faresClone's first commit, in the log of a column.
const started = "Start: schema column"

func TestLogListsWhatChangedAColumn(t *testing.T) {
	c := faresClone(t)
	c.record("reworded", "Reword")
	c.replace(faresFile, "1.0.0", "1.0.1")
	c.record("raised", "Raise", "--author", "pricing <pricing@example.com>")
	c.record("both", "Trim")
	c.replace(faresFile, "{name: fare, type: double}", "{name: fare, type: double, nullable: false}")
	c.commit("Require")

	h := c.expect("fares.fare", "Require: schema", "Raise: column", started)
	raise := h.Entries[1]
	got := strings.Join([]string{raise.Author, raise.VersionBefore, raise.Version, raise.Changes[0].Before, raise.Changes[0].After}, "|")
	if want := "pricing|1.0.0|1.0.1|price * 1.1|price * 1.2"; got != want {
		t.Errorf("the entry is %s, want %s", got, want)
	}
	c.expect("gold.fares.ROUTE", "Trim: column", started)
	c.expect(faresFile, "Require: schema", "Trim: column", "Raise: column", "Start: schema")
}

func TestTheChoiceOfRowsChangesEveryColumn(t *testing.T) {
	c := faresClone(t)
	c.record("filtered", "Filter")
	c.expect("fares.fare", "Filter: rows", started)
	c.expect("fares.route", "Filter: rows", started)
}

func TestAChangeReachesAColumnThroughAStagingTable(t *testing.T) {
	c := faresClone(t)
	c.record("staged", "Start", "--amend")
	c.record("staged-raised", "Raise")
	h := c.expect("fares.fare", "Raise: column", started)
	if change := h.Entries[0].Changes[0]; change.Dataset != "gold.staging" || change.Field != "charged" {
		t.Errorf("the change is put down to %s.%s", change.Dataset, change.Field)
	}
	c.expect("fares.route", started)
	c.expect("gold.fares", "Raise: column", "Start: schema")
}

func TestAnInputsColumnIsNotTheOutputs(t *testing.T) {
	c := faresClone(t)
	c.replace(faresFile, "{name: route, type: string}\n        - {name: price, type: double}",
		"{name: route, type: string, nullable: false}\n        - {name: price, type: double, nullable: false}")
	c.commit("Demand")
	c.expect("fares.route", started)
	c.expect("fares.price", "Demand: schema", "Start: schema")
	c.expect("raw.sales.route", "Demand: schema", "Start: schema")
}

func TestLogFollowsMovesAndIDs(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.git("mv", "contracts", "moved")
	c.commit("Move")
	c.replace("moved/fares.yaml", "id: fares", "id: tariffs")
	c.commit("Rename")
	c.git("mv", "moved", "again")
	c.replace("again/fares.yaml", "id: tariffs", "id: prices")
	c.commit("Move and rename")
	for _, target := range []string{"prices.fare", "tariffs.fare", "fares.fare", faresFile + ".fare"} {
		h := c.expect(target, "Move and rename: schema", "Rename: schema", "Raise: column", started)
		if h.Contract != "prices" || h.Entries[2].File != faresFile {
			t.Errorf("%s is %s, and was in %s", target, h.Contract, h.Entries[2].File)
		}
	}
}

func TestLogFollowsAFileTooBrokenToHaveAnID(t *testing.T) {
	c := emptyClone(t)
	c.write(repotest.Tree{"first.yaml": "outputs: ["})
	c.commit("Start")
	c.git("mv", "first.yaml", "a.yaml")
	c.commit("Move")
	c.git("mv", "a.yaml", "a.odcs.yaml")
	c.write(repotest.Tree{"a.odcs.yaml": repotest.Contract("a", "gold.a")})
	c.commit("Mend")
	c.expect("a", "Mend: schema", "Move: [contractUnreadable]", "Start: schema [contractUnreadable]", "[planMissing]")
}

func TestAColumnThatCameAndWent(t *testing.T) {
	c := faresClone(t)
	const fare, toll = "        - {name: fare, type: double}\n", "        - {name: toll, type: long}\n"
	c.record("filtered", "Filter before")
	c.replace(faresFile, fare, fare+toll)
	c.commit("Add")
	c.replace(faresFile, toll, "")
	c.commit("Remove")
	c.record("start", "Filter after")
	c.expect("fares.toll", "Remove: schema", "Add: schema")
}

func TestADeletedContract(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.git("rm", "-qr", "contracts")
	c.expect("fares.fare", "uncommitted: schema", "Raise: column", started)
	c.commit("Delete")
	c.commit("Later")
	for _, target := range []string{"fares.fare", "gold.fares.fare", faresFile + ".fare"} {
		c.expect(target, "Delete: schema", "Raise: column", started)
	}
	c.git("checkout", "HEAD~3", "--", "contracts")
	c.commit("Restore")
	c.expect("fares", "Restore: schema column [span]", "Delete: schema", "Raise: column", "Start: schema")
}

func TestWhatCannotBeReadIsSaidAndLosesNoChange(t *testing.T) {
	for name, each := range map[string]struct {
		spoil func(c *clone)
		gap   string
	}{
		"contract": {func(c *clone) { c.write(repotest.Tree{faresFile: "outputs: ["}) }, "[contractUnreadable]"},
		"plan":     {func(c *clone) { c.write(repotest.Tree{faresPlan: "<<<<<<<"}) }, "[planUnreadable]"},
		"no plan":  {func(c *clone) { c.git("rm", "-q", faresPlan) }, "[planMissing]"},
		"job":      {func(c *clone) { c.replace(faresJob, "1.1D", "1.2D") }, "[planStale]"},
	} {
		t.Run(name, func(t *testing.T) {
			c := faresClone(t)
			sound := c.read(faresFile)
			each.spoil(c)
			c.commit("Spoil")
			if got := outline(c.log(faresFile)); !strings.HasPrefix(got, "Spoil: "+each.gap+"\nStart") {
				t.Errorf("while it is spoilt, the log is\n%s", got)
			}
			c.commit("Other")
			c.write(repotest.Tree{faresFile: sound})
			c.record("raised", "Mend")
			c.expect("fares.fare", "Mend: column [span]", "Spoil: "+each.gap, started)
		})
	}
}

func TestAFileThatIsNoContractTodayHasItsLog(t *testing.T) {
	c := faresClone(t)
	c.write(repotest.Tree{faresFile: "name: fares\n"})
	c.expect(faresFile+".fare", "uncommitted: [contractUnreadable]", started)
}

func TestAJobWithoutAPlan(t *testing.T) {
	c := faresClone(t)
	c.git("rm", "-q", faresPlan)
	c.commit("Start", "--amend")
	c.replace(faresJob, "1.1D", "1.2D")
	c.commit("Edit")
	c.replace(faresFile, "id: fares", "id: fares # a comment")
	c.commit("Comment")
	c.expect("fares.fare", "Edit: [planMissing]", "Start: schema [planMissing]", "[planMissing]")
	c.record("raised", "Record")
	c.expect("fares.fare", "Record: column [firstRecording]", "Edit: [planMissing]", "Start: schema [planMissing]")
}

func TestFingerprintsStandInForAPlan(t *testing.T) {
	c := faresClone(t)
	c.git("rm", "-q", faresPlan, faresJob)
	c.write(fingerprintsOf(t, "start"))
	c.commit("Start", "--amend")
	c.write(fingerprintsOf(t, "raised"))
	c.commit("Raise")
	c.expect("fares.fare", "Raise: column", "Start: schema")
	c.expect("fares.route", "Start: schema")
}

func TestAnInheritedSchemaMakesNoPlanStale(t *testing.T) {
	c := faresClone(t)
	const schema = "    schema:\n      fields:\n        - {name: route, type: string}\n        - {name: price, type: double}\n"
	c.write(repotest.Tree{"contracts/sales.yaml": "id: sales\nversion: 1.0.0\noutputs:\n  - name: sales\n    location: raw.sales\n" + schema})
	c.replace(faresFile, schema, "")
	c.commit("Inherit")
	c.record("raised", "Raise")
	c.expect("fares", "Raise: column", "Start: schema")
}

func TestEachCommitHasItsOwnLocations(t *testing.T) {
	c := emptyClone(t)
	const config = ".invaract-lint.yaml"
	c.write(repotest.Tree{"a.yaml": repotest.Contract("a", "ref://out"), config: "locations: {out: gold.one}\n"})
	c.commit("Start")
	c.replace(config, "}", ", other: gold.other}")
	c.commit("Another")
	c.replace(config, "}", "")
	c.commit("Spoil")
	c.write(repotest.Tree{config: "locations: {out: gold.two}\n"})
	c.commit("Remap")
	h := c.expect("gold.two.id", "Remap: schema [span]", "Spoil: [configUnreadable]", "Start: schema", "[planMissing]")
	if change := h.Entries[0].Changes[0]; change.Before != "gold.one" || change.After != "gold.two" {
		t.Errorf("the location went from %s to %s", change.Before, change.After)
	}
}

func TestUncommittedEdits(t *testing.T) {
	c := faresClone(t)
	c.replace(faresJob, "1.1D", "1.2D")
	c.expect("fares.fare", "uncommitted: [planStale]", started)
	c.write(recording(t, "raised"))
	c.git("mv", "contracts", "moved")
	c.expect("fares.fare", "uncommitted: column", started)
	c.expect("fares.route", started)
}

func TestLineEndsOfACheckoutAreNoEdit(t *testing.T) {
	c := faresClone(t)
	for _, name := range []string{faresFile, faresJob, faresPlan} {
		c.replace(name, "\n", "\r\n")
	}
	c.expect("fares.fare", started)
}

func TestAShallowCloneSaysWhereItEnds(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	end := c.git("rev-parse", "--short=7", "HEAD")
	c.record("start", "Lower")
	shallow := c.cloned("--depth=2")
	for _, target := range []string{"gone", "fares.gone"} {
		if _, _, err := Log(shallow.view(), target); err == nil || !strings.Contains(err.Error(), "--unshallow") {
			t.Errorf("log %s does not say that the clone is shallow: %v", target, err)
		}
	}
	h := shallow.expect("fares.fare", "Lower: column", "[shallow]")
	if !strings.Contains(h.Gaps[0].Message, end) {
		t.Errorf("%q does not name %s", h.Gaps[0].Message, end)
	}
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.record("both", "Trim")
	for filter, want := range map[string][]string{
		"blob:none": {"Trim: column [firstRecording]", "Raise: [notInClone]", "Start: schema [notInClone]"},
		"tree:0":    {"[notInClone]"},
	} {
		partial := c.cloned("--filter=" + filter)
		before := partial.git("count-objects", "-v")
		partial.expect("fares.fare", want...)
		if after := partial.git("count-objects", "-v"); after != before {
			t.Errorf("%s: the objects were\n%s\nand are\n%s", filter, before, after)
		}
		partial.git("fetch", "-q", "--refetch", "--no-filter") // as the gap advises
		partial.expect("fares.fare", "Raise: column", started)
	}
}

func TestAPartialCloneThatLacksOnlyAJob(t *testing.T) {
	c := faresClone(t)
	c.replace(faresJob, "1.1D", "1.2D")
	c.commit("Edit")
	c.record("start", "Undo")
	c.cloned("--filter=blob:none").expect("fares.fare", "Edit: [notInClone]", started)
}

func TestWithoutCommitsOrGit(t *testing.T) {
	c := emptyClone(t)
	tree := repotest.Tree{"a.yaml": repotest.Contract("a", "gold.a")}
	c.write(tree)
	c.expect("a.id", "[planMissing]", "[noHistory]")

	plain := New(tree.Load(t, nil))
	if _, _, err := Log(plain.View, "a"); err == nil || !strings.Contains(err.Error(), "not a Git repository") {
		t.Errorf("without Git, the error is %v", err)
	}
	if histories, err := plain.Histories(5); len(histories) != 0 || err != nil {
		t.Errorf("without Git, there are %d histories and the error %v", len(histories), err)
	}
}

func TestLogNamesWhatIsNear(t *testing.T) {
	c := faresClone(t)
	for target, want := range map[string]string{"faers": "'fares'", "fares.faer": "'fare'", "gold.fares.rout": "'route'"} {
		if _, _, err := Log(c.view(), target); err == nil || !strings.Contains(err.Error(), "Did you mean "+want) {
			t.Errorf("log %s: the error is %v, want it to suggest %s", target, err, want)
		}
	}
}

func TestHistoriesKeepTheLatest(t *testing.T) {
	c := faresClone(t)
	c.write(repotest.Tree{"contracts/a.yaml": repotest.Contract("a", "gold.a")})
	c.record("raised", "Raise")
	c.record("both", "Trim")
	all := c.catalog()
	histories, err := all.Histories(2)
	if err != nil {
		t.Fatal(err)
	}
	a, fares := histories[all.Contracts[0]], histories[all.Contracts[1]]
	if got := outline(a); got != "Raise: schema\n[planMissing]" || a.More {
		t.Errorf("a has\n%s\nand more: %t", got, a.More)
	}
	if got := outline(fares); got != "Trim: column\nRaise: column" || !fares.More {
		t.Errorf("fares has\n%s\nand more: %t", got, fares.More)
	}
}

func TestLogSaysThatItIgnoresAReplacedCommit(t *testing.T) {
	c := faresClone(t)
	c.record("raised", "Raise")
	c.git("checkout", "-q", "--orphan", "imported")
	c.commit("Import")
	c.git("replace", "--graft", "HEAD", "main")
	c.expect("fares.fare", "Import: schema column", "[replaced]")

	c.git("replace", "-d", "HEAD")
	c.expect("fares.fare", "Import: schema column")
	c.write(repotest.Tree{".git/info/grafts": c.git("rev-parse", "HEAD") + " " + c.git("rev-parse", "main")})
	c.expect("fares.fare", "Import: schema column", "[replaced]")
}

func TestLogParsesOnlyWhatItsTargetMayName(t *testing.T) {
	c := faresClone(t)
	c.write(repotest.Tree{"a.yaml": repotest.Contract("a", "gold.a"), "b.yaml": repotest.Contract("b", "fares.route")})
	c.commit("Others")
	for _, target := range []string{"fares.fare", "gold.fares.fare", faresFile} {
		near, found := findNear(c.view(), target)
		if found == nil {
			t.Fatalf("%s takes the whole catalog", target)
		}
		var names []string
		for _, u := range near.View.Units() {
			names = append(names, u.Name)
		}
		if !slices.Contains(names, faresFile) || slices.Contains(names, "a.yaml") {
			t.Errorf("near %s are %v", target, names)
		}
	}
	if h := c.log("fares.route"); h.Contract != "b" {
		t.Errorf("the longest name is b's location, but the log is of %s", h.Contract)
	}
}

func TestAnEditedDeclarationHidesNoEditedJob(t *testing.T) {
	c := faresClone(t)
	c.replace(faresFile, "price, type: double", "price, type: float")
	c.commit("Narrow")
	c.replace(faresJob, "1.1D", "1.2D")
	c.commit("Edit")
	c.expect("fares", "Edit: [planStale]", "Narrow: schema", "Start: schema")
}

func TestATableThatIsNotReadBackChangesNoColumn(t *testing.T) {
	c := faresClone(t)
	for _, revision := range []string{"staged", "staged-raised"} {
		c.write(recording(t, revision))
		// The job still reads gold.staging, but writes elsewhere, and a column with the name of the output's.
		c.replace(faresPlan, `"verb": "write", "table": "gold.staging"`, `"verb": "write", "table": "gold.audit"`)
		c.replace(faresPlan, "charged", "fare")
		c.commit(revision)
	}
	if e := c.log("fares.fare").Entries[0]; e.Subject != "staged" {
		t.Errorf("%s is listed for %v", e.Subject, e.Changes)
	}
	if change := c.log("fares").Entries[0].Changes[0]; change.Dataset != "gold.audit" {
		t.Errorf("the change is put down to %s", change.Dataset)
	}
}
