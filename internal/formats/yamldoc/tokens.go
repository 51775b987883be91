package yamldoc

import "github.com/goccy/go-yaml/token"

// oneDocument drops document markers, and refuses a second document.
func oneDocument(tokens token.Tokens) (token.Tokens, *Error) {
	kept := make(token.Tokens, 0, len(tokens))
	ended := false
	for _, t := range tokens {
		switch {
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			ended = len(kept) > 0
		case ended:
			return nil, secondDocument(placeOf(t))
		default:
			kept = append(kept, t)
		}
	}
	if len(kept) == 0 {
		return nil, emptyFile()
	}
	return kept, nil
}

// mendTokens gives a null to a bare dash, anchor or tag, or goccy would take the next key for its value.
// It hides the name of each tag, since the builder applies them. It also relinks the tokens.
func mendTokens(tokens token.Tokens, spans tokenSpans, source masked) token.Tokens {
	mended := make(token.Tokens, 0, len(tokens))
	for i, t := range tokens {
		t.Prev, t.Next = nil, nil
		mended.Add(t)
		if t.Type == token.TagType {
			t.Origin = t.Value
			t.Value = "!tag"
		}
		isLast := i+1 == len(tokens)
		endsItem := isLast || tokens[i+1].Position.Line > t.Position.Line && tokens[i+1].Position.Column <= t.Position.Column
		if end := spans.of(t).End; t.Type == token.SequenceEntryType && endsItem || source.leftOut[end] {
			mended.Add(token.New("~", "~", &token.Position{Line: int(end.Line), Column: int(end.Column)}))
		}
	}
	return mended
}
