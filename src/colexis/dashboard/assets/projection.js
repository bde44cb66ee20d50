// An equirectangular projection: polygon edges are straight, as the server's containment test assumes.
// It wraps in longitude, so nothing is cut at 180°. Points are [latitude, longitude].

// The whole world, with the seam in the Atlantic.
export const WORLD = { latitude: 12, longitude: 152, span: 360 };

// Returns `ring` with its bounding box.
export function addBounds(ring) {
  const getExtent = (axis) => ring.reduce(
    ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]);
  const [[south, north], [west, east]] = [getExtent(0), getExtent(1)];
  return { ring, south, north, west, east };
}

export const wrapLongitude = (longitude) => ((((longitude + 180) % 360) + 360) % 360) - 180;

// The standard parallel is the centre of a zoomed view, and 45° in the world view.
const getStretch = ({ latitude, span }) =>
  1 / Math.cos((Math.min(Math.max(Math.abs(latitude), span / 8), 65) * Math.PI) / 180);

// `scaleX` and `scaleY` are pixels per degree of longitude and latitude.
export class Projection {
  constructor(view, width, height) {
    const scaleX = width / view.span;
    Object.assign(this, view, { width, height, scaleX, scaleY: scaleX * getStretch(view) });
  }

  project([latitude, longitude]) {
    const x = this.width / 2 + wrapLongitude(longitude - this.longitude) * this.scaleX;
    return [x, this.height / 2 - (latitude - this.latitude) * this.scaleY];
  }

  unproject([x, y]) {
    const latitude = this.latitude - (y - this.height / 2) / this.scaleY;
    return [Math.min(Math.max(latitude, -90), 90), this.longitude + (x - this.width / 2) / this.scaleX];
  }

  contains([x, y]) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  // Returns SVG path data for the visible `rings`, omitting vertices too close to distinguish.
  buildPath(rings) {
    const [[top, left], [bottom, right]] = [this.unproject([0, 0]), this.unproject([this.width, this.height])];
    const parts = [];
    for (const { ring, south, north, west, east } of rings) {
      if (north < bottom || south > top || (east - west + north - south) * this.scaleX < 1.5) continue;
      for (let offset = Math.ceil((left - east) / 360) * 360; west + offset < right; offset += 360) {
        let [lastX, lastY, command] = [Infinity, Infinity, "M"];
        for (const [latitude, longitude] of ring) {
          const x = (longitude + offset - left) * this.scaleX;
          const y = this.height / 2 - (latitude - this.latitude) * this.scaleY;
          if (Math.abs(x - lastX) + Math.abs(y - lastY) < (this.contains([x, y]) ? 1.6 : 25)) continue;
          parts.push(`${command}${x.toFixed(1)} ${y.toFixed(1)}`);
          [lastX, lastY, command] = [x, y, " "];
        }
        parts.push("z");
      }
    }
    return parts.join("");
  }
}

// Returns a view containing `points`: every longitude except the widest gap between them.
export function fitView(points, aspectRatio) {
  if (!points.length) return WORLD;
  const longitudes = points.map(([, longitude]) => wrapLongitude(longitude)).sort((a, b) => a - b);
  const gaps = longitudes.map((value, i) => (longitudes[i + 1] ?? longitudes[0] + 360) - value);
  const gap = Math.max(...gaps);
  const { south, north } = addBounds(points);
  const latitude = (south + north) / 2;
  const verticalSpan = 1.2 * (north - south) * aspectRatio * getStretch({ latitude, span: 360 - gap });
  const span = Math.max(1.15 * (360 - gap), verticalSpan, 12);
  const longitude = wrapLongitude(longitudes[gaps.indexOf(gap)] + gap / 2 + 180);
  return span > 300 ? WORLD : { latitude, longitude, span };
}
