"""Values in, PNG out. Fonts and pixel buffers are kept between charts, so draw from one thread."""
