package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report/render"
)

type initCommand struct{}

const starterPolicy = `# Each rule only warns. Remove its "mode" when the contracts meet it.
version: "1.0"
policies:
  - id: owned
    type: require_extension
    key: owner
    mode: warn
    description: Someone answers for every contract.
  - id: described
    type: require_dataset_description
    scope: outputs
    mode: warn
  - id: snake-case
    type: field_naming_convention
    pattern: "[a-z][a-z0-9_]*"
    mode: warn
`

// survey sorts the YAML files below the working folder.
type survey struct{ contracts, policies, others []string }

func surveyOf(w *workspace.Workspace) (s survey) {
	disk := w.Disk()
	defaults, _ := disk.Project(workspace.File{}) // the defaults have no findings
	for _, file := range disk.Discover(defaults.Roots(nil), defaults).Files {
		data, _ := disk.Read(file.Name, yamldoc.MaxBytes) // an unreadable file is left to the check
		root, _ := yamldoc.Parse(data)
		switch c, _ := contract.Parse(file.Shown, data); {
		case c != nil || root.Entry("id") != nil && root.Entry("outputs") != nil || root.Get("kind").String() == "DataContract":
			s.contracts = append(s.contracts, file.Shown)
		case workspace.IsPolicy(data):
			s.policies = append(s.policies, file.Shown)
		case root != nil || !strings.Contains(string(data), "outputs:"):
			s.others = append(s.others, file.Shown)
		default:
			s.contracts = append(s.contracts, file.Shown)
		}
	}
	// The organization's policy is the one nearest the top, or the one that says so.
	rank := func(file string) int {
		return 2*strings.Count(file, "/") + map[bool]int{false: 1}[strings.Contains(path.Base(file), "org")]
	}
	slices.SortStableFunc(s.policies, func(a, b string) int { return rank(a) - rank(b) })
	return s
}

// folders returns the top folders that hold the contracts.
func (s survey) folders() (folders []string) {
	for _, file := range s.contracts {
		top, _, nested := strings.Cut(file, "/")
		if !nested {
			return []string{"."}
		}
		folders = append(folders, top)
	}
	if folders == nil {
		return []string{"contracts"}
	}
	return slices.Compact(folders)
}

// strays returns the other YAML files in the contracts' folders.
func (s survey) strays() []string {
	folders := s.folders()
	return slices.DeleteFunc(slices.Clone(s.others), func(file string) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return workspace.IsWithin(file, folder) })
	})
}

func (s survey) config(policy string) string {
	texts := func(all []string) (list *yamldoc.Node) {
		for _, text := range all {
			list = list.Append(yamldoc.NewText(text))
		}
		return list
	}
	var overlays *yamldoc.Node
	for _, file := range s.policies[min(1, len(s.policies)):] {
		overlay, folder := yamldoc.NewText(file), path.Dir(file)
		if folder != path.Dir(policy) && slices.ContainsFunc(s.contracts, func(c string) bool { return workspace.IsWithin(c, folder) }) {
			overlay = yamldoc.NewMap().Set("file", overlay).Set("paths", texts([]string{folder}))
		}
		overlays = overlays.Append(overlay)
	}
	var excluded []string
	for _, file := range s.strays() {
		excluded = append(excluded, globMarks.Replace(file))
	}
	return "# Paths start at this file. 'invaract-lint schema config' lists every key.\n" +
		yamldoc.Format(yamldoc.NewMap().Set("policy", yamldoc.NewText(policy)).Set("overlays", overlays).Set("paths", texts(s.folders())).Set("exclude", texts(excluded)))
}

var globMarks = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

func (initCommand) Run(a *app) error {
	w, err := workspace.Open("", nil)
	if err != nil {
		return err
	}
	defer w.Close()
	if found := w.Disk().FindConfig(); found.Name != "" {
		_, err := fmt.Fprintf(a.stdout, "%s exists already, so nothing was written.\nNext: invaract-lint\n", render.Plain(found.Shown))
		return err
	}
	s := surveyOf(w)
	lines := []string{fmt.Sprintf("Found %s and %s.", render.Count(len(s.contracts), "contract"), render.Count(len(s.policies), "policy file"))}
	policy := append(s.policies, "org.yaml")[0]
	if s.policies == nil {
		for n := 2; exists(policy); n++ {
			policy = fmt.Sprintf("org-%d.yaml", n)
		}
		err, lines = create(policy, starterPolicy), append(lines, "Wrote "+policy+", a starter policy that only warns.")
	}
	if err == nil {
		err = errors.Join(create(config.FileName, s.config(policy)), os.MkdirAll(s.folders()[0], 0o755))
	}
	if err != nil {
		return err
	}
	lines = append(lines, "Wrote "+config.FileName+".")
	if strays := s.strays(); len(strays) > 0 {
		// One of them may be a contract that is empty or misspelt, and would never be checked.
		lines = append(lines, fmt.Sprintf("It excludes %s with no contract, such as %s. Check that list.", render.Count(len(strays), "YAML file"), render.Plain(strays[0])))
	}
	next := "Next: run 'invaract-lint'. When it passes, run 'invaract-lint hook install'."
	if s.contracts == nil {
		next = "Next: write a contract in contracts/, or run 'invaract-lint import SCHEMA > contracts/NAME.yaml'. Then run 'invaract-lint'."
	}
	_, err = fmt.Fprintln(a.stdout, strings.Join(append(lines, next), "\n"))
	return err
}

// create fails if the file exists.
func create(file, content string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}
