package cli

import (
	"path"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/odcs"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
)

// survey sorts the YAML files below the working folder.
type survey struct{ contracts, policies, others []string }

func surveyOf(w *workspace.Workspace) (s survey) {
	disk := w.Disk()
	defaults, _ := disk.Project(workspace.File{}) // the defaults have no findings
	for _, file := range disk.Discover(defaults.Roots(nil), defaults).Files {
		data, _ := disk.Read(file.Name, yamldoc.MaxBytes) // an unreadable file is left to the check
		root, _ := yamldoc.Parse(data)
		switch c, _ := contract.Parse(file.Shown, data); {
		case c != nil || root.Entry("id") != nil && root.Entry("outputs") != nil || odcs.Is(root):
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
