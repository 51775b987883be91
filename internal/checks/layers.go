package checks

import "github.com/invaract/invaract-lint/internal/repo/project"

// layersOf returns the layers that judge a unit.
func (in *Input) layersOf(u *project.Unit) (layers []*project.Layer) {
	if !in.ByBase {
		return in.Settings.LayersOf(u)
	}
	for _, layer := range in.Settings.Layers {
		if in.covers(layer, u) {
			layers = append(layers, layer)
		}
	}
	return layers
}

func (in *Input) covers(layer *project.Layer, u *project.Unit) bool {
	return layer.Covers(u) || in.ByBase && in.Base.Left(layer, u)
}

// Left reports whether a layer of the base covered a contract there, and does not cover the place where it is now.
func (b *Base) Left(layer *project.Layer, u *project.Unit) bool {
	old := b.Predecessor(u)
	return old != nil && layer.Covers(old) && !layer.Covers(u)
}
