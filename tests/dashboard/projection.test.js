import assert from "node:assert/strict";
import { test } from "node:test";

import { Projection, WORLD, addBounds, fitView, wrapLongitude } from "../../src/colexis/dashboard/assets/projection.js";

function assertClose(actual, expected) {
  assert.ok(expected.every((value, i) => Math.abs(actual[i] - value) < 1e-9), `${actual} is not ${expected}`);
}

test("longitudes wrap into [-180, 180)", () => {
  assert.deepEqual([10, 180, 190, -190, 730].map(wrapLongitude), [10, -180, -170, 170, 10]);
});

test("at 60° a degree of latitude is twice as long as a degree of longitude", () => {
  const projection = new Projection({ latitude: 60, longitude: 20, span: 40 }, 400, 200);
  assertClose(projection.project([60, 20]), [200, 100]);
  assertClose(projection.project([61, 21]), [210, 80]);
  assertClose(projection.unproject([210, 80]), [61, 21]);
});

test("points on both sides of the antimeridian are adjacent", () => {
  const projection = new Projection({ latitude: 0, longitude: 180, span: 40 }, 400, 200);
  assert.deepEqual([179, -179].map((longitude) => projection.project([0, longitude])[0]), [190, 210]);
});

test("unproject clamps latitude at the poles", () => {
  const projection = new Projection(WORLD, 400, 200);
  assert.deepEqual([-1e4, 1e4].map((y) => projection.unproject([0, y])[0]), [90, -90]);
});

test("a ring is drawn at each edge that it crosses, and omitted when out of view", () => {
  const rings = [addBounds([[0, 170], [0, 190], [10, 180]])];
  const countSubpaths = (span) =>
    new Projection({ latitude: 0, longitude: 0, span }, 720, 360).buildPath(rings).split("M").length - 1;
  assert.deepEqual([360, 90].map(countSubpaths), [2, 0]);
});

test("fitView takes the shorter arc across the antimeridian", () => {
  const { latitude, longitude, span } = fitView([[-18, 170], [-14, -160]], 2);
  assertClose([latitude, longitude, span], [-16, -175, 34.5]);
});

test("fitView returns the world for no points or worldwide points", () => {
  assert.equal(fitView([], 2), WORLD);
  assert.equal(fitView([-135, -45, 45, 135].map((longitude) => [0, longitude]), 2), WORLD);
});
