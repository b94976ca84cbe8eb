! Slide 34 of the dHPF talk: a is read one column back in the nest that computes it.
! Four ranks have 3 borders, crossed upwards by columns of 20 * 8 = 160 bytes.
! A column of u travels before a is computed, and a column of a afterwards: 6 messages. dHPF sends
! the same bytes in 3, by recomputing a from a second column of u; hpfc recomputes only arrays that
! are pointwise and come from an earlier nest.
! PROCS: 1 4
! ENV: HPF_STATS=1
! STDERR 4: messages=6 bytes=960 collectives
! FLAGS: -Werror=replicated
! FLAGS: -Werror=replicated -fno-replicate
program replicate_in_nest
  implicit none
  integer, parameter :: n = 20
  real(8), dimension(n, n) :: u, a, b
  integer :: i, j
!HPF$ DISTRIBUTE (*, BLOCK) :: u, a, b
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  a = 2
  b = 0
  print *, sum(u + a)

  do i = 1, n
    do j = 2, n
      a(i, j) = u(i, j - 1) + 1
      b(i, j) = u(i, j - 1) + a(i, j - 1)
    end do
  end do
  print *, sum(a * u), sum(b * u)
end program
