package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// errTooDeep stops the library, which would otherwise recurse as deep as the text does.
var errTooDeep = errors.New("too deep")

var depthLimit = yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
	if depth > maxDepth {
		return errTooDeep
	}
	return nil
})))

// parseGeneral reads any YAML. Its library descends from the same parser as Invaract's SnakeYAML, so the two agree.
func parseGeneral(text string) (root *Node, problems []*Error) {
	defer func() {
		if crash := recover(); crash != nil {
			root, problems = nil, []*Error{{1, 1, fmt.Sprint("the YAML parser failed: ", crash), "Simplify the file's YAML."}}
		}
	}()
	if len(text) > largeText {
		oneLargeText.Lock()
		defer oneLargeText.Unlock()
		if problem := refuseEarly(text); problem != nil {
			return nil, []*Error{problem}
		}
	}
	return parseWithLibrary(text)
}

func parseWithLibrary(text string) (*Node, []*Error) {
	masked := mask(text)
	body, problem := oneDocument(masked.text)
	if problem != nil {
		return nil, []*Error{problem}
	}
	return build(body, masked)
}

// oneDocument returns the body of the only document that is not empty.
func oneDocument(text string) (body *yaml.Node, _ *Error) {
	loader, err := yaml.NewLoader(strings.NewReader(text), depthLimit)
	for err == nil {
		var document yaml.Node
		err = loader.Load(&document)
		if err != nil || isLeftOut(document.Content[0]) {
			continue
		}
		next := document.Content[0]
		if body != nil {
			at := locate(text, next.Line, next.Column)
			return nil, errorAt(at, "the file holds a second YAML document", "Put each document in a file of its own.")
		}
		body = next
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, syntaxError(err, text)
	case body == nil:
		return nil, &Error{1, 1, "the file is empty", "Fill it in, delete it, or list it under 'exclude' in the config."}
	}
	return body, nil
}

// isLeftOut reports whether a node has no text at all, as the value in "key:".
func isLeftOut(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style&^yaml.TaggedStyle == 0
}
