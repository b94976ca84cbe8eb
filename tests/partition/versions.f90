! Nests are fused past tests that can be made before them, and every outcome gives the answer.
! PROCS: 1 3
! FLAGS: -O0 -Werror=replicated
! DUMP cp: versions.f90:19 on inverse: 4 nests, 1 groups
! DUMP cp: versions.f90:39 on kept: 2 nests, 1 groups
! DUMP cp: inverse_xm1
! ENV: TRACE=
! FLAGS: -O0
! ENV: TRACE=yes
module state
  implicit none
  integer, parameter :: n = 23
  integer :: u(n,n), inverse(n,n), flux(n,n), kept(n,n), calls = 0
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: u, inverse, flux, kept
  logical :: tracing, peeking = .false.
contains
  ! The switch is settled, so the usual version stores no "inverse".
  subroutine advance
    inverse = 100 - u
    if (tracing) call trace
    flux(2:n-1,:) = inverse(1:n-2,:) + 2 * inverse(3:n,:)
    if (tracing) call trace
    flux(2:n-1,:) = mod(flux(2:n-1,:), 97)
  end subroutine

  subroutine trace
    integer :: clock
    call system_clock(clock)
    if (sum(inverse + u) /= 100 * n * n) stop 1
    calls = calls + 1
  end subroutine

  subroutine relax(step)
    integer, intent(in) :: step
    logical :: is_large

    ! This switch changes, and the unusual version reads what the usual one stored.
    if (peeking) print '(i0)', sum(kept)
    kept = u + step
    if (peeking) print '(i0)', sum(u)
    u = mod(kept + flux, 89)
    if (step < 0) return
    ! This test depends on the first nest.
    is_large = maxval(u) > 87
    if (is_large) print '(a)', 'large'
    u = u + 1
  end subroutine
end module

program versions
  use state
  implicit none
  integer :: i, j, step, length

  call get_environment_variable('TRACE', length=length)
  tracing = length > 0
  forall (i = 1:n, j = 1:n) u(i,j) = mod(i * j, 13)
  flux = 0
  do step = 1, 6
    call advance
    print '(i0)', sum(flux)
    peeking = mod(step, 3) == 0
    call relax(step)
  end do
  print '(i0)', sum(u)
  if (calls /= merge(12, 0, tracing)) stop 2
end program
