/**
 * The public API: start at {@link dev.headroom.Headroom}. With {@link dev.headroom.result} and {@link
 * dev.headroom.core.InputException} it keeps working in every later release, but for members marked {@code Internal}.
 */
package dev.headroom;
