/**
 * Results, as plain values. Public API: accessors and JSON fields stay in every later release. Records may gain
 * components and enums constants, so the constructors are not part of that promise.
 */
package dev.headroom.result;
