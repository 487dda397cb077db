name: sample
version: 1.2.3
toolsets: [kitchen]
