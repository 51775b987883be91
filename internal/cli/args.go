package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// flagsLast moves the flags behind the other arguments. kong refuses a flag in the middle of a list of paths.
func flagsLast(root *kong.Node, args []string) []string {
	takesValue := map[string]bool{}
	for _, node := range append(root.Leaves(false), root) {
		for _, flag := range node.Flags {
			takesValue["--"+flag.Name] = !flag.IsBool()
		}
	}
	var plain, flags []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return args
		case !strings.HasPrefix(arg, "-") || arg == "-":
			plain = append(plain, arg)
		case takesValue[arg] && i+1 < len(args) && (arg != "--color" || slices.Contains(colorChoices, args[i+1])):
			flags, i = append(flags, arg, args[i+1]), i+1
		default:
			flags = append(flags, arg)
		}
	}
	return append(plain, flags...)
}

var colorChoices = []string{"auto", "always", "never"}

// colorFlag takes its value only if the next word is one.
type colorFlag string

func (c *colorFlag) Decode(context *kong.DecodeContext) error {
	next := context.Scan.Peek()
	switch value := fmt.Sprint(next.Value); {
	case slices.Contains(colorChoices, value):
		*c = colorFlag(value)
		context.Scan.Pop()
	case next.Type == kong.FlagValueToken:
		return fmt.Errorf("'%s' is not one of auto, always, never", value)
	default:
		*c = "always"
	}
	return nil
}
