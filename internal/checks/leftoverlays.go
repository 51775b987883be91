package checks

import "github.com/invaract/invaract-lint/report"

// leftOverlays reports a contract that has moved out of an overlay's paths. No file of the settings shows that.
var leftOverlays = &Check{
	Name:      "left-overlays",
	Scope:     EachContract,
	NeedsBase: true,
	Codes:     []report.Code{report.PolicyWeakened},
	Run:       checkLeftOverlays,
}

func checkLeftOverlays(p *Pass) {
	old := p.Base.Predecessor(p.Unit)
	if p.Base.Settings == nil || old == nil {
		return
	}
	for _, before := range p.Base.Settings.LayersOf(old) {
		if before.Covers(p.Unit) {
			continue
		}
		// A layer that was dropped is reported once, and not for each of its contracts.
		if after := successorOf(p, before); after != nil && !after.Covers(p.Unit) {
			const message = "contract '%s' has left the paths of the overlay %s, which covered it as %s"
			weakened(p, p.Contract().Position, message, p.Unit.ID(), before.File.Shown, old.Shown)
		}
	}
}
