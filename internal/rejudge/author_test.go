package rejudge

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

// author makes random commits.
type author struct {
	*rand.Rand
	files repotest.Tree
	day   time.Time
}

func (a *author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

// sometimes returns the text once in so many calls.
func (a *author) sometimes(every int, text string) string {
	if a.IntN(every) > 0 {
		return ""
	}
	return text
}

func (a *author) soon() string { return a.day.AddDate(0, 0, a.IntN(12)-2).Format(time.DateOnly) }

func (a *author) anyFile(pattern string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(a.files)), func(name string) bool {
		matches, _ := path.Match(pattern, name)
		return !matches
	})
	if len(names) == 0 {
		return "README.md"
	}
	return a.oneOf(names...)
}

func (a *author) history(commits int, edit func()) (states []state) {
	for range commits {
		states = append(states, state{maps.Clone(a.files), a.day})
		for range 1 + a.IntN(2) {
			edit()
		}
		a.day = a.day.AddDate(0, 0, a.IntN(3))
	}
	return states
}

func (a *author) id() string { return fmt.Sprint("c", a.IntN(20)) }

func (a *author) dataset(name string) string {
	n := a.IntN(9)
	location := a.oneOf(
		fmt.Sprint("gold.t", n), fmt.Sprint("gold.t", n), fmt.Sprint("main.gold.t", n), "ref://shared",
		fmt.Sprint("s3://lake/t", n), fmt.Sprint("s3://lake/t", n, "/day=1"), "s3://lake/*",
	)
	const text = "  - name: %s\n    location: %s\n    type: %s\n    schema: {fields: [{name: %s, type: %s, required: true}]}\n"
	role := a.oneOf("DATA_ASSET", "DATA_ASSET", "SOURCE", "CONTROL")
	return fmt.Sprintf(text, name, location, role, a.oneOf("id", "id", "Id", "key"), a.oneOf("long", "long", "string"))
}

func (a *author) contract() string {
	pin := a.sometimes(3, "  invaractLint: {pins: {"+a.id()+": \"1.0\"}}\n")
	return "id: " + a.id() + "\nversion: 1.0.0\nextensions:\n  team: x\n" + a.oneOf("", "  owner: ann\n") + pin +
		"inputs:\n" + a.dataset("in") + "outputs:\n" + a.dataset("out") + a.sometimes(12, a.oneOf("rules: 7\n", "[\n"))
}

func (a *author) policy() string {
	return "version: \"1.0\"\npolicies:\n" +
		"  - {id: owned, type: require_extension, key: owner, mode: " + a.oneOf("enforce", "warn") + "}\n" +
		"  - {id: registered, type: require_control_registration}\n" +
		"exemptions:\n" +
		fmt.Sprintf("  - {contractId: %s, policyIds: [owned], reason: r, reviewBy: %q}\n", a.id(), a.soon()) +
		fmt.Sprintf("  - {contractId: %s, policyIds: [owned], reason: r, reviewBy: %q}\n", a.id(), a.soon()) +
		a.sometimes(2, fmt.Sprintf("controlTables: [{location: gold.t%d, owner: o, reviewBy: %q}]\n", a.IntN(9), a.soon())) +
		a.sometimes(2, "typeGuarantees: {enabled: [data_asset_schema_consistency, data_asset_downstream_consumption]}\n") +
		a.sometimes(10, "[\n")
}

// config makes errors of the findings between contracts, since a warning would not be compared.
func (a *author) config() string {
	upstreams := a.sometimes(3, "upstreams: [other]\n")
	onReaders := "  INPUT_NOT_PROMISED: error\n  PIN_OUTDATED: error\n"
	if upstreams != "" {
		onReaders = a.sometimes(3, onReaders) // together, they have every commit judged in full
	}
	return "policy: org.yaml\npaths: [contracts]\noverlays: [{file: a.yaml, paths: [contracts/a]}]\n" +
		fmt.Sprintf("locations: {shared: gold.t%d}\n", a.IntN(9)) +
		upstreams + a.sometimes(4, "exclude: [contracts/b]\n") +
		fmt.Sprintf("ignore: [{contract: %s, code: DUPLICATE_PRODUCER, reason: r, until: %q}]\n", a.id(), a.soon()) +
		"severity:\n  DUPLICATE_CONTRACT_ID: error\n  DUPLICATE_PRODUCER: error\n" + onReaders +
		"  PIN_UNKNOWN: error\n  EXEMPTION_EXPIRED: error\n" +
		a.sometimes(3, "  EXEMPTION_EXPIRING: error\n") + a.sometimes(8, "  EXEMPTION_UNUSED: error\n")
}

func (a *author) newName() string {
	return fmt.Sprintf("contracts/%s/f%d.yaml", a.oneOf("a", "b", "c"), a.IntN(1000))
}

func (a *author) editContracts() {
	name := a.anyFile("contracts/*/f*.yaml")
	swap := func(x, y string) { a.files[name] = strings.NewReplacer(x, y, y, x).Replace(a.files[name]) }
	switch a.IntN(30) {
	case 0:
		a.files["org.yaml"] = a.policy()
	case 1:
		a.files[".invaract-lint.yaml"] = a.config()
	case 2:
		a.files["other/theirs.yaml"] = a.contract()
	case 3:
		a.files["contracts/a/link.yaml"] = "-> ../../" + name
	case 4, 5:
		text := a.files[name]
		delete(a.files, name)
		a.files[a.newName()] = text
	case 6, 7:
		delete(a.files, name)
	case 8, 9, 10:
		a.files[a.newName()] = a.contract()
	case 11:
		a.files[strings.TrimSuffix(name, ".yaml")+".sql"] = "SELECT 1"
	case 12:
		a.files["README.md"] += "More.\n"
	case 13, 14, 15:
		swap("type: long", "type: string")
	case 16, 17, 18:
		swap("SOURCE", "DATA_ASSET")
	case 19, 20, 21:
		swap("version: 1.0.0", "version: 2.0.0")
	case 22:
		a.files[name] = "# A comment.\n" + a.files[name]
	default:
		a.files[name] = a.contract()
	}
}

// editShop breaks or restores one file of the example repository.
func (a *author) editShop(shop repotest.Tree) {
	replace := func(name, before, after string) { a.files[name] = strings.Replace(a.files[name], before, after, 1) }
	name := a.anyFile("contracts/*/*.yaml")
	switch a.IntN(14) {
	case 0, 1, 2:
		// Where a contract has a tag or loses it, that is an error further down.
		field := a.oneOf("amount", "amount", "value", "customer_id", "country", "revenue")
		for _, name := range []string{"contracts/sales/orders.yaml", name}[a.IntN(2):] {
			replace(name, "{name: "+field+",", "{sensitivityTags: [pii], name: "+field+",")
		}
	case 3:
		replace(name, a.oneOf("type: long", "type: double"), "type: string")
		replace(name, a.oneOf("name: customer_id", "name: revenue", "name: value"), "name: renamed")
	case 4:
		replace(name, a.oneOf("location: silver.", "location: gold."), "location: moved.")
	case 5:
		a.files[a.anyFile(a.oneOf("src/*/*.py", "notebooks/*", "contracts/*/*.py", "contracts/*/*.sql"))] += "\nedited = 1\n"
	case 6:
		a.files[a.anyFile("contracts/*/*.json")] = "{"
	case 7:
		delete(a.files, a.anyFile(a.oneOf("contracts/*/*", "src/*/*")))
	case 8:
		reader := repotest.Contract("tagger", "gold.tagged", a.oneOf("raw.checkouts", "silver.orders", "s3://shop-lake"))
		field := a.oneOf("name: amount, type: double, sensitivityTags: [pii]", "name: id, type: long")
		a.files["contracts/c/tagger.yaml"] = strings.ReplaceAll(reader, "name: id, type: long", field)
	default:
		changed := slices.DeleteFunc(slices.Sorted(maps.Keys(shop)), func(name string) bool { return a.files[name] == shop[name] })
		if len(changed) > 0 {
			restored := a.oneOf(changed...)
			a.files[restored] = shop[restored]
		}
	}
}
