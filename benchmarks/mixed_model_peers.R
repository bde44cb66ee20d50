# Fit the areal model in mgcv or brms to the cases that mixed_model_peers.py writes.
# Usage: Rscript mixed_model_peers.R mgcv|brms DIRECTORY. Prints one CSV row for each case.
arguments <- commandArgs(TRUE)
peer <- arguments[1]
read_case <- function(directory) {
  rows <- read.csv(file.path(directory, "languages.csv"))
  distances <- as.matrix(read.csv(file.path(directory, "tree.csv"), header = FALSE))
  squared_km <- as.matrix(dist(rows[c("x", "y", "z")]))^2 * 6371^2
  kernels <- list(
    branch = exp(-0.2 * distances),
    local = exp(-squared_km / 200^2),
    regional = exp(-squared_km / 632^2)
  )
  ids <- as.character(seq_len(nrow(rows)))
  kernels <- lapply(kernels, function(k) `dimnames<-`(k + diag(1e-6, nrow(k)), list(ids, ids)))
  rows[names(kernels)] <- ids
  list(rows = rows, kernels = kernels)
}
get_cpu_seconds <- function() sum(proc.time()[c(1, 2, 4, 5)])

fit_mgcv <- function(case) {
  # gam needs fewer coefficients than rows, so each kernel keeps its leading eigenvectors.
  rank <- nrow(case$rows) %/% 5
  kernels <- c(case$kernels, list(kin = outer(case$rows$kin, case$rows$kin, "==") * 1))
  bases <- lapply(kernels, function(kernel) {
    decomposition <- eigen(kernel, symmetric = TRUE)
    decomposition$vectors[, 1:rank] %*% diag(sqrt(pmax(decomposition$values[1:rank], 0)))
  })
  penalties <- c(lapply(bases, function(b) list(diag(rank))), list(area = list(diag(1), sp = 1 / 4)))
  data <- c(bases, list(value = case$rows$value, area = matrix(case$rows$area)))
  data$richness <- case$rows$richness
  fit <- mgcv::gam(
    value ~ area + richness + kin + branch + local + regional,
    family = binomial, data = data, paraPen = penalties, method = "REML"
  )
  coef(fit)[[2]] + c(0, -1.96, 1.96) * sqrt(vcov(fit)[2, 2])
}

compiled <- NULL
fit_brms <- function(case) {
  fit <- update(
    compiled, newdata = case$rows, data2 = setNames(case$kernels, c("B", "L", "R")),
    chains = 2, iter = 500, warmup = 200, seed = 1, refresh = 0, recompile = FALSE
  )
  print(summary(fit)$fixed)
  print(do.call(rbind, summary(fit)$random))
  brms::fixef(fit)["area", c(1, 3, 4)]
}

cases <- lapply(list.dirs(arguments[2], recursive = FALSE), read_case)
if (peer == "brms") {
  suppressPackageStartupMessages(library(brms))
  # Debian's BH package has no headers of its own.
  if (dir.exists("/usr/include/boost")) rstan::rstan_options(boost_lib = "/usr/include")
  compiled <- brm(
    value ~ area + richness + (1 | kin) + (1 | gr(branch, cov = B)) +
      (1 | gr(local, cov = L)) + (1 | gr(regional, cov = R)),
    family = bernoulli, data = cases[[1]]$rows, chains = 0,
    data2 = setNames(cases[[1]]$kernels, c("B", "L", "R")),
    prior = prior(normal(0, 10), class = Intercept) + prior(normal(0, 2), coef = area) +
      prior(normal(0, 2.5), coef = richness) + prior(exponential(0.943), class = sd) +
      prior(exponential(1.155), class = sd, group = local) +
      prior(exponential(1.155), class = sd, group = regional)
  )
}
for (case in cases) {
  start <- get_cpu_seconds()
  result <- if (peer == "brms") fit_brms(case) else fit_mgcv(case)
  cat("result", result, get_cpu_seconds() - start, sep = ",", fill = 1000)
}
