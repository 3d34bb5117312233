hopsim_module(recording)
