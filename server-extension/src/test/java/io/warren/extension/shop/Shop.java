package io.warren.extension.shop;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** An application with no vendor file, no manifest entry and no mention of the adapter's name. */
@ApplicationPath("/")
public class Shop extends Application {}
