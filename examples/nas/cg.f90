! The NAS kernel CG: the least eigenvalue of a random sparse matrix, by inverse iteration with
! conjugate gradients.
! Communication: the same indirect gather for every product, and dot-product reductions.
! Usage: cg [CLASS], with CLASS one of S W A B C. The time goes to standard error.
module matrix
  implicit none
  integer, parameter :: dp = kind(1.d0), long = selected_int_kind(18)
  integer :: n
  integer, allocatable :: row_start(:), column(:)
  real(dp), allocatable :: entry(:)
!HPF$ DISTRIBUTE (BLOCK) :: row_start, entry
!HPF$ ALIGN column(k) WITH entry(k)

  ! The matrix is a weighted sum of the outer products of n sparse vectors, plus a diagonal.
  integer, allocatable, private :: length(:), place(:,:)
  real(dp), allocatable, private :: value(:,:), weight(:)
  integer, allocatable, private :: first_term(:), term(:)   ! the vectors that reach each row
  integer, parameter, private :: longest_row = 1024
  real(dp), parameter, private :: condition = 0.1_dp
  integer(long), private :: state = 314159265

contains

  subroutine multiply(x, y)
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: y(:)
!HPF$ ALIGN (i) WITH row_start(i) :: x, y
    real(dp) :: total
    integer :: i, k

!HPF$ INDEPENDENT, NEW(k, total)
    do i = 1, n
      total = 0
      do k = row_start(i), row_start(i+1) - 1
        total = total + entry(k)*x(column(k))
      end do
      y(i) = total
    end do
  end subroutine multiply

  subroutine assemble(per_vector, shift)
    integer, intent(in) :: per_vector
    real(dp), intent(in) :: shift
    real(dp) :: entries(longest_row)
    integer :: columns(longest_row), used, i, k

    call draw_vectors(per_vector)
    call list_terms
    allocate (row_start(n+1))
    row_start(1) = 1
!HPF$ INDEPENDENT, NEW(columns, entries, used)
    do i = 1, n
      call build_row(i, shift, columns, entries, used)
      row_start(i+1) = used
    end do
    do i = 1, n
      row_start(i+1) = row_start(i+1) + row_start(i)
    end do
    allocate (entry(row_start(n+1) - 1))
    allocate (column(size(entry)))
!HPF$ INDEPENDENT, NEW(columns, entries, used, k)
    do i = 1, n
      call build_row(i, shift, columns, entries, used)
      do k = row_start(i), row_start(i+1) - 1
        column(k) = columns(k - row_start(i) + 1)
        entry(k) = entries(k - row_start(i) + 1)
      end do
    end do
    deallocate (length, place, value, weight, first_term, term)
  end subroutine assemble

  ! The next number of NASA's sequence, which multiplies by 5**13 modulo 2**46.
  real(dp) function uniform()
    state = iand(ishft(iand(ishft(state, -23)*5_long**13, 2_long**23 - 1), 23) &
                 + iand(state, 2_long**23 - 1)*5_long**13, 2_long**46 - 1)
    uniform = state*0.5_dp**46
  end function uniform

  ! Vector v has random values at distinct random places, and a half at place v.
  subroutine draw_vectors(per_vector)
    integer, intent(in) :: per_vector
    real(dp) :: drawn
    integer :: span, v, m, at

    allocate (length(n), place(per_vector+1,n), value(per_vector+1,n), weight(n))
    span = 2**(bit_size(n) - leadz(n - 1))
    drawn = uniform()
    do v = 1, n
      m = 0
      do while (m < per_vector)
        drawn = uniform()
        at = int(span*uniform()) + 1
        if (at > n .or. any(place(:m,v) == at)) cycle
        m = m + 1
        place(m,v) = at
        value(m,v) = drawn
      end do
      if (all(place(:m,v) /= v)) m = m + 1
      if (m > per_vector) place(m,v) = v
      where (place(:m,v) == v) value(:m,v) = 0.5_dp
      length(v) = m
      weight(v) = condition**(real(v - 1, dp)/n)
    end do
  end subroutine draw_vectors

  subroutine list_terms
    integer :: next(n), v, i

    next = 0
    do v = 1, n
      next(place(:length(v),v)) = next(place(:length(v),v)) + 1
    end do
    if (maxval(next)*size(place, 1) > longest_row) error stop 'a row may be too long'
    allocate (first_term(n+1), term(sum(next)))
    first_term(1) = 1
    do i = 1, n
      first_term(i+1) = first_term(i) + next(i)
    end do
    next = first_term(:n)
    do v = 1, n
      term(next(place(:length(v),v))) = v
      next(place(:length(v),v)) = next(place(:length(v),v)) + 1
    end do
  end subroutine list_terms

  ! The entries of row i, by ascending column.
  pure subroutine build_row(i, shift, columns, entries, used)
    integer, intent(in) :: i
    real(dp), intent(in) :: shift
    integer, intent(out) :: columns(longest_row), used
    real(dp), intent(out) :: entries(longest_row)
    real(dp) :: factor
    integer :: t, v, m, at

    used = 1
    columns(1) = i
    entries(1) = condition - shift
    do t = first_term(i), first_term(i+1) - 1
      v = term(t)
      factor = weight(v)*sum(value(:length(v),v), mask=place(:length(v),v) == i)
      do m = 1, length(v)
        at = count(columns(:used) < place(m,v)) + 1
        if (at > used .or. columns(min(at, used)) /= place(m,v)) then
          columns(at+1:used+1) = columns(at:used)
          entries(at+1:used+1) = entries(at:used)
          columns(at) = place(m,v)
          entries(at) = 0
          used = used + 1
        end if
        entries(at) = entries(at) + factor*value(m,v)
      end do
    end do
  end subroutine build_row
end module matrix

program cg
  use matrix
  implicit none
  integer, parameter :: class_order(5) = (/ 1400, 7000, 14000, 75000, 150000 /)
  integer, parameter :: class_per_vector(5) = (/ 7, 8, 11, 13, 15 /)
  integer, parameter :: class_steps(5) = (/ 15, 15, 15, 75, 75 /)
  real(dp), parameter :: class_shift(5) = (/ 10, 12, 20, 60, 110 /)
  real(dp), parameter :: class_zeta(5) = (/ 8.5971775078648d0, 10.362595087124d0, &
       17.130235054029d0, 22.712745482631d0, 28.973605592845d0 /)
  integer, parameter :: cg_steps = 25

  real(dp), allocatable, dimension(:) :: x, z, p, q, r
!HPF$ ALIGN (i) WITH row_start(i) :: x, z, p, q, r
  real(dp) :: zeta, residual
  integer(long) :: clock(2), rate
  integer :: class, step
  character(len=8) :: word

  word = 'S'
  if (command_argument_count() > 0) call get_command_argument(1, word)
  class = index('SWABC', word(1:1))
  if (class == 0 .or. len_trim(word) /= 1) error stop 'the class must be one of S W A B C'
  n = class_order(class)
  call assemble(class_per_vector(class), class_shift(class))
  allocate (x(n), z(n), p(n), q(n), r(n))

  x = 1
  call solve   ! the benchmark does not time this one
  call system_clock(clock(1), rate)
  do step = 1, class_steps(class)
    call solve
    zeta = class_shift(class) + 1/dot_product(x, z)
    x = z/sqrt(dot_product(z, z))
  end do
  call system_clock(clock(2))

  print '(2a)', ' NAS CG, class ', trim(word)
  print '(a, i0, a, i0)', ' Order = ', n, ', nonzeros = ', size(entry)
  print '(a, f18.12)', ' Zeta =', zeta
  write (0, '(a, es10.2)') ' Last residual =', residual
  write (0, '(a, f12.6)') ' Time in seconds = ', real(clock(2) - clock(1), dp)/rate
  if (.not. abs(zeta/class_zeta(class) - 1) <= 1d-10) error stop 'Verification = FAILED'
  print '(a)', ' Verification = SUCCESSFUL'

contains

  ! Bring the product of the matrix and z near to x.
  subroutine solve
    real(dp) :: rho, last_rho, alpha
    integer :: k

    z = 0
    r = x
    p = r
    rho = dot_product(r, r)
    do k = 1, cg_steps
      call multiply(p, q)
      alpha = rho/dot_product(p, q)
      z = z + alpha*p
      r = r - alpha*q
      last_rho = rho
      rho = dot_product(r, r)
      p = r + (rho/last_rho)*p
    end do
    call multiply(z, r)
    residual = sqrt(sum((x - r)**2))
  end subroutine solve
end program cg
