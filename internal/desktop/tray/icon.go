package tray

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// iconSize is far larger than a panel, whose scaling then smooths the edges.
// The tray library garbles pixels that are partly transparent.
const iconSize = 128

type stroke struct{ x1, y1, x2, y2 float64 }

// designs differ in shape as well as colour, in a square from 0 to 1.
var designs = map[Look]struct {
	fill   color.RGBA
	symbol []stroke
}{
	Guarding: {color.RGBA{0x26, 0xa2, 0x69, 0xff}, []stroke{{.33, .49, .45, .62}, {.45, .62, .68, .35}}},
	Waiting:  {color.RGBA{0xf0, 0x8c, 0x00, 0xff}, []stroke{{.5, .26, .5, .51}, {.5, .7, .5, .701}}},
	Paused:   {color.RGBA{0x83, 0x86, 0x8c, 0xff}, []stroke{{.39, .33, .39, .62}, {.61, .33, .61, .62}}},
	Down:     {color.RGBA{0xd0, 0x2c, 0x34, 0xff}, []stroke{{.36, .33, .64, .61}, {.64, .33, .36, .61}}},
}

// icon draws a shield with a symbol, as a PNG. A template is black with the
// symbol cut out, for macOS to tint.
func icon(look Look, template bool) []byte {
	design := designs[look]
	fill, ink := design.fill, color.RGBA{0xff, 0xff, 0xff, 0xff}
	if template {
		fill, ink = color.RGBA{A: 0xff}, color.RGBA{}
	}
	canvas := image.NewRGBA(image.Rect(0, 0, iconSize, iconSize))
	for pixel := range iconSize * iconSize {
		column, row := pixel%iconSize, pixel/iconSize
		x, y := (float64(column)+.5)/iconSize, (float64(row)+.5)/iconSize
		if inShield(x, y) {
			canvas.SetRGBA(column, row, fill)
		}
		for _, s := range design.symbol {
			if s.covers(x, y) {
				canvas.SetRGBA(column, row, ink)
			}
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, canvas) // a Buffer never fails
	return encoded.Bytes()
}

func inShield(x, y float64) bool {
	const halfWidth, peak, shoulder, waist, tip = .41, .03, .17, .42, .98
	fromMiddle := math.Abs(x-.5) / halfWidth
	taper := math.Max(0, y-waist) / (tip - waist)
	return y >= peak+(shoulder-peak)*fromMiddle && fromMiddle <= 1-math.Pow(taper, 2.8)
}

func (s stroke) covers(x, y float64) bool {
	const radius = .062
	dx, dy := s.x2-s.x1, s.y2-s.y1
	along := max(0, min(1, ((x-s.x1)*dx+(y-s.y1)*dy)/(dx*dx+dy*dy)))
	return math.Hypot(x-s.x1-along*dx, y-s.y1-along*dy) <= radius
}
