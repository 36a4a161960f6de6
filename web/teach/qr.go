package teach

import (
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"
)

// qrCode is a QR code as one SVG path.
type qrCode struct {
	Size int
	Path string
}

func newQRCode(text string) (*qrCode, error) {
	code, err := qrcode.New(text, qrcode.Medium)
	if err != nil {
		return nil, err
	}
	var squares strings.Builder
	rows := code.Bitmap()
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&squares, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return &qrCode{Size: len(rows), Path: squares.String()}, nil
}
