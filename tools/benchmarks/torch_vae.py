"""The workbook's VAE in PyTorch, for timing only. Needs `pip install torch`."""

import numpy as np
import torch
from torch import nn

from helpers.images.vae import ERROR_WEIGHT, PIXELS


def train(pixels: np.ndarray, latent_size: int, epochs: int, batch_size: int) -> float:
    """Returns the mean loss of the last epoch."""
    torch.manual_seed(0)
    images = torch.from_numpy(pixels)
    encoder = nn.Sequential(nn.Linear(PIXELS, 256), nn.ReLU(), nn.Linear(256, 2 * latent_size))
    draw = nn.Linear(256, PIXELS)
    draw.bias.data = images.mean(0).logit(0.001)
    decoder = nn.Sequential(nn.Linear(latent_size, 256), nn.ReLU(), draw, nn.Sigmoid())
    adam = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], 0.002, fused=True)
    for _ in range(epochs):
        total = 0.0
        for rows in torch.randperm(len(images)).tensor_split(-(-len(images) // batch_size)):
            batch = images[rows]
            mean, log_variance = encoder(batch).chunk(2, dim=1)
            spread = torch.exp(log_variance / 2)
            rebuilt = decoder(mean + spread * torch.randn_like(mean))
            kl = 0.5 * torch.sum(mean**2 + spread**2 - 1 - log_variance)
            loss = ERROR_WEIGHT * nn.functional.mse_loss(rebuilt, batch, reduction="sum") + kl
            adam.zero_grad()
            (loss / len(batch)).backward()
            adam.step()
            total += loss.item()
    return total / len(images)
